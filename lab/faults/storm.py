"""Kills, pauses, partitions and full disks, while users write variables and change jobs."""

from __future__ import annotations

import argparse
import contextlib
import random
import signal
import time
from collections import Counter
from functools import partial

from common import FAILED_REQUEST, Users, jcmd
from harness import Lab, until
from history import Recorder
from machines import Machine, start_cluster
from workload import Workload

# A restart takes far longer than the rest, so what calls for one is rarer.
FAULTS = ("kill", "fill-disk") + 2 * ("pause", "isolate", "deafen", "mute", "cut-link")
TARGETS = (("leader", 0.8), ("server", 0.3), ("client", 0.7), ("client", 0.5))
FAULTS_BETWEEN_AUDITS = 50
SILENCE_SECONDS = 60


class Storm:
    def __init__(self, lab: Lab, args: argparse.Namespace):
        self.lab, self.dice = lab, random.Random(args.seed)
        self.servers, self.clients = start_cluster(lab, args.servers, args.clients)
        self.machines = self.servers + self.clients
        self.struck: Counter[str] = Counter()
        self.findings: list[str] = []
        until(lambda: self.servers[0].get("/v1/status/leader"), "a leader", 180)
        self.servers[0].wait_nodes(args.clients)

    def round(self) -> None:
        """Up to four faults at once, on different machines, for a few seconds."""
        roles = [role for role, chance in TARGETS if self.dice.random() < chance] or ["leader"]
        spared, faults = list(self.machines), []
        for role in roles:
            fault, target = self.dice.choice(FAULTS), self._choose(role, spared)
            spared.remove(target)
            self._strike(fault, target)
            self.struck[fault] += 1
            faults.append((fault, target))
        seconds = self.dice.uniform(1, 7)
        names = ", ".join(f"{fault} {target.name}" for fault, target in faults)
        print(f"{time.strftime('%T')} {self.struck.total():3} for {seconds:.1f} s: {names}")
        self._hold(seconds, press=any(f == "fill-disk" and m in self.servers for f, m in faults))
        self._heal(may_have_died=[m for fault, m in faults if fault in ("kill", "fill-disk")])

    def _choose(self, role: str, spared: list[Machine]) -> Machine:
        group = [m for m in (self.clients if role == "client" else self.servers) if m in spared]
        anyone = group[int(self.dice.random() * len(group))]
        if role != "leader":
            return anyone
        with contextlib.suppress(*FAILED_REQUEST):
            leader = anyone.get("/v1/status/leader", timeout=1)
            return next((m for m in group if leader == f"{m.ip}:{m.rpc_port}"), anyone)
        return anyone

    def _strike(self, fault: str, target: Machine) -> None:
        others = [m for m in self.machines if m is not target]
        if fault == "cut-link":
            others = [self.dice.choice([m for m in self.servers if m is not target])]
        if fault == "kill":
            target.kill()
        elif fault == "pause":
            target.process.send_signal(signal.SIGSTOP)
        elif fault == "fill-disk":
            target.fill_disk()
        else:
            target.drop_packets(
                [] if fault == "mute" else others, [] if fault == "deafen" else others
            )

    def _hold(self, seconds: float, press: bool) -> None:
        """The log's file is allocated a megabyte ahead, so a full disk shows only if pressed."""
        end = time.monotonic() + seconds
        for attempt in range(24 if press else 0):
            if time.monotonic() < end:
                with contextlib.suppress(*FAILED_REQUEST):
                    server = self.servers[attempt % len(self.servers)]
                    server.put("/v1/var/ballast", {"Items": {"x": f"{attempt:60000}"}}, timeout=1)
        time.sleep(max(0, end - time.monotonic()))

    def _heal(self, may_have_died: list[Machine]) -> None:
        for machine in self.machines:
            machine.process.send_signal(signal.SIGCONT)
            machine.drop_packets([], [])
            machine.free_disk()

        def answers(machine: Machine) -> bool:
            for dead in [m for m in self.machines if not m.is_running()]:
                if dead in may_have_died:
                    may_have_died.remove(dead)
                else:
                    self._found(f"{dead.name} ended by itself: {dead.log()[-400:]}")
                dead.start()
            with contextlib.suppress(*FAILED_REQUEST):
                return bool(machine.get("/v1/namespaces", timeout=5))
            return False

        for machine in self.machines:
            if machine in self.clients and time.monotonic() - machine.started < SILENCE_SECONDS:
                continue  # the next round may strike it while it starts
            try:
                until(partial(answers, machine), "an answer", SILENCE_SECONDS)
            except AssertionError:
                self._examine(machine)

    def _examine(self, silent: Machine) -> None:
        """It may be waiting for a server, so their threads are noted too."""
        self._found(f"{silent.name} was silent for {SILENCE_SECONDS} s after the faults ended")
        for machine in {silent, *self.servers}:
            name, pid = f"{machine.name}.after-{self.struck.total()}", machine.process.pid
            self.lab.write(f"{name}.threads", jcmd(pid, "Thread.print"))
            jcmd(pid, "Thread.dump_to_file", f"{self.lab.dir / name}.virtual-threads")
        silent.kill()
        silent.start()

    def _found(self, finding: str) -> None:
        print(finding)
        self.findings.append(finding)


def start_users(storm: Storm, recorder: Recorder, workload: Workload) -> Users:
    users = Users(storm.dice.getrandbits(32))
    kinds = ["read", "read", "write", "exchange"]
    for number, agent in enumerate([*storm.servers, *storm.servers, storm.clients[0]]):
        users.add("operations", 0.5, partial(recorder.step, f"user{number}", agent, kinds=kinds))
    for server in storm.servers:
        users.add("stale reads", 2, partial(recorder.step, server.name, server, kinds=["stale"]))
    users.add("updates", 6, workload.update)
    users.add("dispatches", 4, workload.dispatch)
    users.add("look-ups", 2, workload.look_up_services)
    return users


def run(lab: Lab, args: argparse.Namespace) -> list[str]:
    storm = Storm(lab, args)
    recorder, workload = Recorder(lab.dir), Workload(lab, storm.servers)
    try:
        while storm.struck.total() < args.faults and len(storm.findings) < 10:
            users = start_users(storm, recorder, workload)
            next_audit = min(args.faults, storm.struck.total() + FAULTS_BETWEEN_AUDITS)
            while storm.struck.total() < next_audit and len(storm.findings) < 10:
                time.sleep(1)
                storm.round()
            users.stop()
            found = users.findings + workload.audit()
            print(f"{users}; {len(workload.starts())} tasks so far; found: {found or 'nothing'}")
            storm.findings += [finding for finding in found if finding not in storm.findings]
    finally:
        recorder.finish(storm.servers[0])
    print(f"{storm.struck.total()} faults: {dict(storm.struck)}")
    return storm.findings
