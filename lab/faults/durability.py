"""Shows with strace that a majority has fsynced a write before it is acknowledged."""

from __future__ import annotations

import argparse
import re
import time
from dataclasses import dataclass

from harness import Agent, Lab, until

WRITES = 20
DELAY_MS = 200
CALL = re.compile(r"([\d.]+) (\w+)\(\d+<(.*?)>(.*) = \d+.* <([\d.]+)>")


@dataclass
class Call:
    name: str
    file: str
    data: str
    start: float
    end: float


def calls_of(server: Agent) -> list[Call]:
    traces = server.lab.dir.glob(f"{server.name}.trace.*")
    lines = (line for trace in traces for line in trace.read_text().splitlines())
    found = [m for m in map(CALL.fullmatch, lines) if m]
    calls = [Call(m[2], m[3], m[4], float(m[1]), float(m[1]) + float(m[5])) for m in found]
    return sorted(calls, key=lambda call: call.start)


def durable_at(calls: list[Call], path: str) -> float:
    """When the first sync ended that began after `path` had been written to the same log file."""
    for write in (call for call in calls if "/log_" in call.file and path in call.data):
        for sync in calls:
            if "sync" in sync.name and sync.file == write.file and sync.start >= write.end:
                assert sync.end - sync.start >= DELAY_MS / 1000, "strace did not hold the sync up"
                return sync.end
    return float("inf")


def run(lab: Lab, _: argparse.Namespace) -> list[str]:
    servers = lab.servers(3, "server { raft_multiplier = 5 }")
    # Each sync is held up, so that a reply which did not wait for it would come first.
    options = "-ff -ttt -T -y -s 8192 -e trace=write,writev,pwrite64,fsync,fdatasync".split()
    options += ["-e", f"inject=fsync,fdatasync:delay_enter={DELAY_MS}ms"]
    tracers = []
    for server in servers:
        name, pid = f"{server.name}.trace", server.process.pid
        tracers.append(
            lab.spawn(f"{server.name}-strace", "strace", *options, "-o", name, "-p", pid)
        )
        log = lab.dir / f"{server.name}-strace.log"
        until(lambda: "attached" in log.read_text(), "strace to attach")
    paths = [f"durable/number-{number:03}" for number in range(WRITES)]
    for path in paths:
        servers[0].put(f"/v1/var/{path}", {"Items": {"key": "value"}})
    time.sleep(1)
    for tracer in tracers:
        tracer.terminate()
        tracer.wait(30)
    calls, findings = [calls_of(server) for server in servers], []
    for path in paths:
        replied = min(c.start for c in calls[0] if "HTTP/1.1 200" in c.data and path in c.data)
        synced = sum(durable_at(of_one, path) <= replied for of_one in calls)
        print(f"{path}: {synced} of 3 servers had synced it before the reply")
        if synced < 2:
            findings.append(f"{path} was acknowledged when {synced} of 3 servers had synced it")
    return findings
