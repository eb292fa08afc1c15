"""Steady churn on a server and a client, whose heap, threads, files and disk must stay flat."""

from __future__ import annotations

import argparse
import itertools
import os
import random
import re
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from common import Users, jcmd, processes
from harness import Agent, Lab
from workload import batch_job, service_job

SERVER = """
server {
  job_gc_interval         = "10s"
  job_gc_threshold        = "20s"
  eval_gc_threshold       = "20s"
  batch_eval_gc_threshold = "20s"
  deployment_gc_threshold = "20s"
  raft_snapshot_threshold = 500
}
"""
CLIENT = 'client {\n gc_interval = "10s"\n gc_max_allocs = 15\n}\n'
SAMPLES = 30
# By how much the last third of the samples may exceed the middle one. The first is the warm-up.
SLACK = {"heap KiB": 1024, "threads": 4, "virtual threads": 8, "files": 8, "disk KiB": 2048}


def start_churn(server: Agent, client: Agent, seed: int) -> Users:
    job = server.parse(service_job("rolled", "while echo $REVISION; do sleep 1; done"))
    numbers = itertools.count()
    server.run(batch_job("echo done"))

    def update(_: object) -> None:
        job["TaskGroups"][0]["Tasks"][0]["Env"] = {"REVISION": str(next(numbers))}
        server.run(job)

    def churn_variable(dice: random.Random) -> None:
        path = f"/v1/var/soak/{next(numbers)}"
        written = client.put(path, {"Items": {"value": dice.randbytes(8000).hex()}})
        server.get(f"{path}?index={written['ModifyIndex']}&wait=50ms")
        server.delete(path)

    def read_and_hang_up(path: str) -> None:
        with server.open("GET", path) as reply:
            assert reply.status == 200, f"{path}: {reply.status}"
            reply.read(200)

    def follow_log(dice: random.Random) -> None:
        for alloc in server.allocs("rolled", "running")[:1]:
            query = "task=t&type=stdout&follow=true&origin=start"
            with server.open("GET", f"/v1/client/fs/logs/{alloc['ID']}?{query}") as reply:
                reply.read(20)

    update(None)
    users = Users(seed)
    users.add("updates", 10, update)
    users.add("dispatches", 2, lambda _: server.put("/v1/job/work/dispatch", {}))
    users.add("variables", 0.5, churn_variable)
    users.add("event readers", 2, lambda _: read_and_hang_up("/v1/event/stream"))
    users.add("log readers", 2, follow_log)
    return users


def of_process(pid: int) -> dict[str, int]:
    return {
        "threads": len(os.listdir(f"/proc/{pid}/task")),
        "files": len(os.listdir(f"/proc/{pid}/fd")),
    }


def of_agent(agent: Agent, number: int) -> dict[str, int]:
    histogram = jcmd(agent.process.pid, "GC.class_histogram")  # collects first
    agent.lab.write(f"histograms/{agent.name}.{number}", histogram)
    total = re.search(r"^Total +\d+ +(\d+)", histogram, re.MULTILINE)
    assert total, f"{agent.name} gave no histogram: {histogram[:400]}"
    virtual = re.search(r"(\d+) +\d+ +java\.lang\.VirtualThread ", histogram)
    return of_process(agent.process.pid) | {
        "heap KiB": int(total[1]) // 1024,
        "virtual threads": int(virtual[1]) if virtual else 0,
        "disk KiB": disk_bytes(agent.dir) // 1024,
    }


def disk_bytes(folder: Path) -> int:
    total = 0
    for parent, folders, files in os.walk(folder):
        for name in folders + files:
            try:
                total += os.lstat(os.path.join(parent, name)).st_blocks * 512
            except FileNotFoundError:
                continue  # collected meanwhile
    return total


def supervisor() -> int:
    commands = processes("cmdline").items()
    return min(pid for pid, words in commands if any("caravan.supervisor." in w for w in words))


def run(lab: Lab, args: argparse.Namespace) -> list[str]:
    server = lab.servers(1, SERVER)[0]
    client = lab.client("client", [server], CLIENT)
    server.wait_nodes(1)
    users, start = start_churn(server, client, args.seed), time.monotonic()
    series: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number in range(1, SAMPLES + 1):
        time.sleep(max(0, start + args.minutes * 60 * number / SAMPLES - time.monotonic()))
        sample = {"server": of_agent(server, number), "client": of_agent(client, number)}
        sample["supervisor"] = of_process(supervisor())
        print(number, sample)
        for who, figures in sample.items():
            for what, figure in figures.items():
                series[who, what].append(figure)
    users.stop()
    print(users)
    findings = users.findings + [f"{n} {name} failed" for name, n in users.failed.items()]
    for (who, what), values in series.items():
        # The log grows and is cut back, so it is the peaks of the disk that must be level.
        level = max if what == "disk KiB" else median
        middle, last = level(values[SAMPLES // 3 : -SAMPLES // 3]), level(values[-SAMPLES // 3 :])
        print(f"{who} {what}: {middle:.0f}, then {last:.0f}")
        if last > middle + SLACK[what]:
            findings.append(f"the {who}'s {what} grew from {middle:.0f} to {last:.0f}")
    return findings
