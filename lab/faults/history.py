"""Reads, writes and check-and-sets of variables, recorded for Lincheck to judge."""

from __future__ import annotations

import itertools
import json
import random
import subprocess
import time
import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from common import FAILED_REQUEST
from harness import LAB, Agent, ApiError, until

# The checker's time grows quickly with a history's length, so a variable is soon left for the next.
OPERATIONS_PER_KEY = 40
ABSENT = "absent"
NEVER = 2**62


@dataclass
class Operation:
    key: int
    user: str
    kind: str  # read, stale, write or exchange
    start: int
    end: int = NEVER  # if its outcome is unknown
    expected: str = "-"
    written: str = "-"
    seen: str = "-"


class Recorder:
    def __init__(self, folder: Path):
        self._file = folder / "history.json"
        self._operations: list[Operation] = []
        self._numbers = itertools.count()
        self._last_seen: dict[int, tuple[str, int]] = {}

    def step(self, user: str, agent: Agent, dice: random.Random, kinds: list[str]) -> None:
        number = next(self._numbers)
        self._perform(user, agent, number // OPERATIONS_PER_KEY, dice.choice(kinds), f"v{number}")

    def finish(self, agent: Agent) -> None:
        """Reads every variable once more, which shows any acknowledged write that was lost."""
        try:
            for key in sorted({operation.key for operation in self._operations}):
                until(lambda: self._perform("last", agent, key, "read", "-"), "the last read")
        finally:
            self._file.write_text(json.dumps([asdict(o) for o in self._operations]))

    def _perform(self, user: str, agent: Agent, key: int, kind: str, value: str) -> Operation:
        expected, index = self._last_seen.get(key, (ABSENT, 0))
        query = {"stale": "?stale", "exchange": f"?cas={index}"}.get(kind, "")
        path, writes = f"/v1/var/history/{key}{query}", kind in ("write", "exchange")
        method, body = ("PUT", {"Items": {"value": value}}) if writes else ("GET", None)
        operation = Operation(key, user, kind, time.monotonic_ns())
        if writes:
            operation.written = value
        if kind == "exchange":
            operation.expected = operation.seen = expected
        try:
            reply = agent.request(method, path, body, timeout=12)
            if reply.status not in (200, 409 if writes else 404):
                raise ApiError(method, path, reply)
        except FAILED_REQUEST:
            if writes:
                self._operations.append(operation)
            raise
        operation.end = time.monotonic_ns()
        now = value_and_index(None if reply.status == 404 else reply.json())
        if not writes or reply.status == 409:
            operation.seen = now[0]
        if kind != "stale":
            self._last_seen[key] = now
        self._operations.append(operation)
        return operation


def value_and_index(variable: Any) -> tuple[str, int]:
    if not variable or not variable.get("Items"):
        return ABSENT, 0
    return variable["Items"]["value"], variable["ModifyIndex"]


def judge(folder: Path) -> bool:
    """The history must be linearizable, and with its `?stale` reads taken as true ones, must not."""
    if not (folder / "history.json").exists():
        return False
    everything = [Operation(**o) for o in json.loads((folder / "history.json").read_text())]
    consistent = [o for o in everything if o.kind != "stale"]
    unknown = sum(o.end == NEVER for o in consistent)
    rejected = rejected_keys(folder / "consistent.txt", consistent)
    print(f"{len(consistent)} operations, {unknown} of unknown outcome; rejected: {rejected}")
    stale = rejected_keys(folder / "stale.txt", everything)
    print(f"with stale reads, {len(stale)} of {len({o.key for o in everything})} are rejected")
    return not rejected and bool(stale)


def rejected_keys(file: Path, operations: list[Operation]) -> list[str]:
    # Values are unique and whatever depends on one shows it. So a write of unknown outcome took
    # effect if its value was seen, at any time after it began, and otherwise made no difference.
    seen = {o.seen for o in operations if o.end != NEVER}
    with file.open("w") as lines:
        for o in sorted(operations, key=lambda o: o.start):
            if o.end != NEVER or o.written in seen:
                user = o.user if o.end != NEVER else o.written
                kind = o.kind.replace("stale", "read")
                print(o.key, user, o.start, o.end, kind, o.expected, o.written, o.seen, file=lines)
    checker = str(LAB / "faults" / "Linearizable.java")
    find_jdk = ["bash", "-c", "source scripts/jdk.sh && find_jdk"]
    jdk = subprocess.check_output(find_jdk, cwd=LAB.parent, text=True).strip()
    # Told that all classes are instrumented already, Lincheck leaves ours alone.
    options = ["-Xmx1g", "-XX:+EnableDynamicAgentLoading", "-Dlincheck.instrumentAllClasses=true"]
    command = [f"{jdk}/bin/java", *options, "-cp", lincheck(), checker, str(file)]
    return subprocess.check_output(command, text=True, timeout=1800).split()


def lincheck() -> str:
    pom, classpath = LAB / "faults" / "pom.xml", LAB.parent / "target" / "lincheck.classpath"
    if not classpath.exists() or classpath.stat().st_mtime < pom.stat().st_mtime:
        goal = ["dependency:build-classpath", f"-Dmdep.outputFile={classpath}"]
        subprocess.run(["./mvnw", "-B", "-q", "-f", str(pom), *goal], cwd=LAB.parent, check=True)
        classpath.touch()
    jars = classpath.read_text().split(":")
    with zipfile.ZipFile(jars[0]) as jar:  # its agent would load this part
        return ":".join([*jars, jar.extract("bootstrap.jar", classpath.parent)])
