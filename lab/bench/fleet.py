"""Three servers and simulated nodes that take their allocations and report them running."""

from __future__ import annotations

import asyncio
import subprocess
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from cluster import NO_DEPLOYMENT, ONE_ADDRESS, TINY_CPU, TINY_MEMORY, placed, renamed
from harness import Agent, Lab, equal, task_job, until
from measure import Figure, cpu_seconds, crash, family, less, load, memory_mib, more, poll
from scheduling import IN_RACK
from serving import first_write, inert_job

RACKS = 5
PATIENCE = 900
# A node that tiny allocations have filled still has room for the two system jobs.
SYSTEM_CPU = 5
NODE_CPU = 400 * TINY_CPU + 2 * SYSTEM_CPU


class Fleet:
    def __init__(self, lab: Lab, nodes: int, doomed: int):
        self.lab, self.nodes = lab, nodes - doomed
        self.servers = lab.servers(3, ONE_ADDRESS)
        self.steady = self.simulate(0, self.nodes)
        self.doomed = self.simulate(self.nodes, doomed)
        until(lambda: self.count("ready") == nodes, "every node to be ready", PATIENCE)

    @property
    def leader(self) -> Agent:
        address = self.servers[0].wait_leader()
        return next(each for each in self.servers if address.endswith(f":{each.rpc_port}"))

    def simulate(self, first: int, nodes: int) -> subprocess.Popen[bytes]:
        servers = ",".join(f"127.0.0.1:{server.rpc_port}" for server in self.servers)
        flags = f"-servers={servers} -first={first} -nodes={nodes} -racks={RACKS} -cpu={NODE_CPU}"
        return self.lab.spawn(
            f"simulate-{first}", self.lab.agent_binary, "simulate", *flags.split()
        )

    def count(self, status: str) -> int:
        return sum(node["Status"] == status for node in self.leader.get("/v1/nodes"))

    def total(self, status: str, prefix: str) -> int:
        jobs = self.leader.get(f"/v1/jobs?prefix={prefix}")
        return sum(group[status] for job in jobs for group in job["JobSummary"]["Summary"].values())

    def logged(self, words: str) -> int:
        return sum(server.log().count(words) for server in self.servers)

    def job(self, count: int, group: str = "", **options: Any) -> Any:
        options = {"cpu": TINY_CPU, "memory": TINY_MEMORY} | options
        text = task_job("kind", count=count, group=NO_DEPLOYMENT + group, **options)
        return self.leader.parse(text)

    def reach_every_node(self, name: str) -> None:
        """Returns once every node runs a new system job, which shows that each is served again."""
        self.leader.run(renamed(self.job(1, kind="system", cpu=SYSTEM_CPU), name))
        wait(lambda: self.total("Running", name) == self.nodes, "a system job to run everywhere")


def wait(condition: Callable[[], Any], what: str) -> None:
    """Polls seldom, since each look lists every job or node."""

    def patiently() -> Any:
        time.sleep(0.25)
        return condition()

    poll(patiently, what, PATIENCE)


def fleet(lab: Lab, nodes: int, doomed: int, jobs: int, count: int) -> Iterator[Figure]:
    """From submitting the jobs to their running; and then three storms, one after another."""
    assert not lab.stock_nomad, "Nomad has no simulated nodes that take allocations"
    cluster = Fleet(lab, nodes, doomed)
    yield from fill(cluster, jobs, count)
    yield from lose_nodes(cluster, doomed, jobs * count)
    yield from lose_leader(cluster)
    yield from reconnect(cluster)
    equal(cluster.count("down"), doomed, "nodes that are down")
    equal(cluster.total("Running", "job-"), jobs * count, "running allocations")


def fill(cluster: Fleet, jobs: int, count: int) -> Iterator[Figure]:
    leader, elections = cluster.leader, cluster.logged("leadership acquired")
    kinds = [cluster.job(count, IN_RACK % ("=", rack)) for rack in range(RACKS)]
    calls = [("/v1/jobs", {"Job": renamed(kinds[i % RACKS], f"job-{i}")}) for i in range(jobs)]
    urgent, delays = cluster.job(1) | {"Priority": 90}, list[float]()

    def work() -> float:
        started = time.monotonic()
        asyncio.run(load(leader, calls, 8))
        wait(lambda: cluster.total("Running", "job-") == jobs * count, "all to run")
        return time.monotonic() - started

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        while not working.done():
            time.sleep(1)
            name, started = f"urgent-{len(delays)}", time.monotonic()
            leader.run(renamed(urgent, name))
            poll(lambda: placed(leader.get(f"/v1/job/{name}/summary")), "an urgent job", PATIENCE)
            delays.append(time.monotonic() - started)
    yield more("allocations running", jobs * count)
    yield less("from the first submission to all running, s", working.result())
    yield less(
        "an urgent job is placed meanwhile, median, ms", sorted(delays)[len(delays) // 2] * 1000
    )
    yield less("an urgent job is placed meanwhile, worst, ms", max(delays) * 1000)
    yield less("missed heartbeats", cluster.logged("missed its heartbeat"))
    yield less("elections", cluster.logged("leadership acquired") - elections)
    yield less("leader's CPU, s", cpu_seconds(family(leader)))
    yield less("leader's peak RSS, MiB", memory_mib(family(leader), "VmHWM"))


def lose_nodes(cluster: Fleet, doomed: int, allocations: int) -> Iterator[Figure]:
    killed = time.monotonic()
    cluster.doomed.kill()
    wait(lambda: cluster.logged("missed its heartbeat"), "a node to be missed")
    yield less(f"{doomed} nodes fail: the first is missed after, s", time.monotonic() - killed)
    wait(lambda: cluster.logged("missed its heartbeat") >= doomed, "all to be missed")
    wait(lambda: cluster.count("down") >= doomed, "all to be down")
    wait(lambda: cluster.total("Running", "job-") == allocations, "all to run again")
    yield less(f"{doomed} nodes fail: all runs again after, s", time.monotonic() - killed)
    yield more(f"{doomed} nodes fail: allocations replaced", cluster.total("Lost", "job-"))


def lose_leader(cluster: Fleet) -> Iterator[Figure]:
    leader = cluster.leader
    job, killed = inert_job(leader), time.monotonic()
    crash(leader)
    cluster.servers.remove(leader)
    _, acknowledged = asyncio.run(first_write(cluster.servers, job, "after"))
    yield less("the leader dies: next write after, s", acknowledged - killed)
    cluster.reach_every_node("new-leader")
    yield less("the leader dies: all nodes take work after, s", time.monotonic() - killed)


def reconnect(cluster: Fleet) -> Iterator[Figure]:
    killed = time.monotonic()
    cluster.steady.kill()
    cluster.steady = cluster.simulate(0, cluster.nodes)
    cluster.reach_every_node("restarted")
    yield less("all nodes restart: all take work after, s", time.monotonic() - killed)
