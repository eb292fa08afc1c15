"""Jobs that change all through a storm, and what must be true of their tasks and services."""

from __future__ import annotations

import itertools
import random
from collections import Counter
from collections.abc import Sequence
from typing import Any

from common import processes
from harness import Agent, Lab, task_job, until

# With no restarts, a second start of an allocation is always a fault.
GROUP = """
restart {
  attempts = 0
  mode     = "fail"
}
reschedule {
  attempts       = 0
  delay          = "5s"
  delay_function = "constant"
  unlimited      = true
}
ephemeral_disk { size = 11 }
"""
TASK = "logs {\n max_files = 1\n max_file_size = 1\n}\n"
SERVICE = 'service {\n name = "web"\n provider = "nomad"\n}\n'
UPDATES = {
    "replaced": "update { max_parallel = 0 }",
    "rolled": 'update {\n max_parallel = 2\n min_healthy_time = "1s"\n}',
}
COUNT = 3


def service_job(name: str, script: str) -> str:
    return task_job(name, script, count=COUNT, job=UPDATES[name], group=GROUP + SERVICE, task=TASK)


def batch_job(script: str) -> str:
    return task_job("work", script, kind="batch", job="parameterized {}", group=GROUP, task=TASK)


class Workload:
    def __init__(self, lab: Lab, servers: Sequence[Agent]):
        self._servers = servers
        self._starts = lab.write("starts", "")
        self._starts.chmod(0o666)
        note = f"echo $NOMAD_ALLOC_ID >>{self._starts}"
        self._jobs = {
            n: servers[0].parse(service_job(n, f"{note}; exec sleep 86400")) for n in UPDATES
        }
        self._revisions = itertools.count()
        self._acknowledged: dict[str, int] = {}
        self._dispatched: list[str] = []
        servers[0].run(batch_job(f"{note}; sleep 1"))
        for name in UPDATES:
            self._register(name, servers[0])

    def update(self, dice: random.Random) -> None:
        self._register(dice.choice(list(UPDATES)), dice.choice(self._servers))

    def dispatch(self, dice: random.Random) -> None:
        reply = dice.choice(self._servers).put("/v1/job/work/dispatch", {}, timeout=12)
        self._dispatched.append(reply["DispatchedJobID"])

    def look_up_services(self, dice: random.Random) -> None:
        """What one server has called ended, no server lists afterwards."""
        allocs = dice.choice(self._servers).allocs(dice.choice(list(UPDATES)))
        ended = {a["ID"] for a in allocs if a["ClientStatus"] in ("complete", "failed", "lost")}
        stale = ended & listed(dice.choice(self._servers))
        assert not stale, f"the services of {stale} are listed after they have ended"

    def audit(self) -> list[str]:
        """Call this with no fault in force and no user at work."""
        server, findings = self._servers[0], []
        try:
            until(lambda: Disagreement(self._disagreement(server)), "the cluster to rest", 120)
        except AssertionError as error:
            findings.append(str(error))
        jobs = {job["ID"]: job for job in until(lambda: server.get("/v1/jobs"), "the jobs")}
        findings += [f"{name} was lost" for name in self._dispatched if name not in jobs]
        for name, index in self._acknowledged.items():
            if jobs[name]["JobModifyIndex"] < index:
                findings.append(f"the update of {name} at index {index} was lost")
        return findings + [f"{a} was started {n} times" for a, n in self.starts().items() if n > 1]

    def starts(self) -> Counter[str]:
        return Counter(self._starts.read_text().split())

    def _register(self, name: str, server: Agent) -> None:
        job = self._jobs[name]
        job["TaskGroups"][0]["Tasks"][0]["Env"] = {"REVISION": str(next(self._revisions))}
        reply = server.put("/v1/jobs", {"Job": job}, timeout=12)
        self._acknowledged[name] = reply["JobModifyIndex"]

    def _disagreement(self, server: Agent) -> dict[str, Any]:
        allocs = server.get("/v1/allocations?task_states=false")
        live = [a for a in allocs if a["ClientStatus"] in ("pending", "running")]
        running, services, tasks = {a["ID"] for a in live}, listed(server), task_processes()
        completed = {a["JobID"] for a in allocs if a["ClientStatus"] == "complete"}
        return {
            "orphaned": tasks - running,
            "without a process": running - tasks,
            "stale services": services - running,
            "not listed": running - services,
            "not stopped": [a["ID"] for a in live if a["DesiredStatus"] != "run"],
            "missing": COUNT - sum(a["JobID"] == "replaced" for a in live),
            "not completed": set(self._dispatched) - completed,
        }


class Disagreement:
    """True once there is none, and until then says what it is."""

    def __init__(self, kinds: dict[str, Any]):
        self._kinds = {kind: found for kind, found in kinds.items() if found}

    def __bool__(self) -> bool:
        return not self._kinds

    def __repr__(self) -> str:
        return repr(self._kinds)


def listed(server: Agent) -> set[str]:
    return {service["AllocID"] for service in server.get("/v1/service/web", timeout=12)}


def task_processes() -> set[str]:
    """The allocations that have a process on this machine."""
    variables = itertools.chain.from_iterable(processes("environ").values())
    return {v.partition("=")[2] for v in variables if v.startswith("NOMAD_ALLOC_ID=")}
