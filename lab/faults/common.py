"""What the trials share: background users, and looking into an agent's JVM."""

from __future__ import annotations

import random
import subprocess
import threading
from collections import Counter
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path

from harness import ApiError

FAILED_REQUEST = (ApiError, OSError, HTTPException)


class Users:
    """Threads that each repeat a step, with a seeded pause, until they are stopped."""

    def __init__(self, seed: int):
        self.seed = seed
        self.done: Counter[str] = Counter()
        self.failed: Counter[str] = Counter()
        self.findings: list[str] = []
        self._stopped = threading.Event()
        self._threads: list[threading.Thread] = []

    def add(self, name: str, pause: float, step: Callable[[random.Random], object]) -> None:
        dice = random.Random(f"{self.seed} {len(self._threads)}")

        def repeat() -> None:
            while not self._stopped.wait(dice.uniform(0.5, 1.5) * pause):
                try:
                    step(dice)
                    self.done[name] += 1
                except FAILED_REQUEST:
                    self.failed[name] += 1
                except Exception as error:  # a user that died unseen would make the trial pass
                    self.findings.append(f"{name}: {error!r}")

        self._threads.append(threading.Thread(target=repeat, daemon=True))
        self._threads[-1].start()

    def stop(self) -> None:
        self._stopped.set()
        for thread in self._threads:
            thread.join(90)

    def __str__(self) -> str:
        return ", ".join(
            f"{n} {name} ({self.failed[name]} failed)" for name, n in self.done.items()
        )


def jcmd(pid: int, *command: str) -> str:
    """What the JVM's own jcmd prints, or why it could not."""
    program = Path(f"/proc/{pid}/exe").resolve().with_name("jcmd")
    try:
        words = [str(program), "-J-XX:TieredStopAtLevel=1", str(pid), *command]
        done = subprocess.run(words, capture_output=True, text=True, timeout=60)
        return done.stdout + done.stderr
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)


def processes(file: str) -> dict[int, list[str]]:
    """The words of /proc/PID/FILE, for every process."""
    found = {}
    for path in Path("/proc").glob(f"[0-9]*/{file}"):
        try:
            found[int(path.parent.name)] = path.read_text(errors="replace").split("\0")
        except OSError:
            continue  # it has ended meanwhile
    return found
