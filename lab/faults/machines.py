"""Agents on machines of their own: each has a network namespace, an address and a small disk."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import time

from harness import Agent, Lab, client_role

DISK_MIB = 128


def sh(command: str) -> None:
    subprocess.run(command.split(), check=True)


class Machine(Agent):
    def __init__(self, lab: Lab, name: str, ip: str, config: str):
        super().__init__(lab, name, (4646, 4647, 4648), [f"-config={name}.hcl"])
        self.ip = ip
        self.started = 0.0
        self._rules = ""
        self._enter = f"nsenter --net=/run/netns/{name}"
        sh(f"ip netns add {name}")
        sh(f"ip link add name {name} type veth peer name eth0 netns {name}")
        sh(f"ip link set dev {name} master switch0 up")
        sh(f"ip -n {name} address add {ip}/24 dev eth0")
        sh(f"ip -n {name} link set dev eth0 up")
        sh(f"ip -n {name} link set dev lo up")
        self.dir.mkdir()
        sh(f"mount -t tmpfs -o size={DISK_MIB}m,mode=755 tmpfs {self.dir}")
        place = f'name = "{name}"\nbind_addr = "{ip}"\ndata_dir = "{self.dir}/data"\n'
        lab.write(f"{name}.hcl", place + config)

    @property
    def address(self) -> str:
        return f"http://{self.ip}:{self.http_port}"

    def start(self) -> Machine:
        command = [*self._enter.split(), self.lab.agent_binary, "agent", *self.args]
        self.process = self.lab.spawn(self.name, *command)
        self.started = time.monotonic()
        return self

    def is_running(self) -> bool:
        return self.process.poll() is None

    def drop_packets(self, coming_from: list[Machine], going_to: list[Machine]) -> None:
        """Replaces what was dropped before."""
        rules = "".join(f"-A INPUT -s {other.ip} -j DROP\n" for other in coming_from)
        rules += "".join(f"-A OUTPUT -d {other.ip} -j DROP\n" for other in going_to)
        if rules != self._rules:
            command = [*self._enter.split(), "iptables-restore"]
            subprocess.run(command, input=f"*filter\n{rules}COMMIT\n", text=True, check=True)
            self._rules = rules

    def fill_disk(self) -> None:
        with contextlib.suppress(OSError), open(self.dir / "filler", "ab", buffering=0) as filler:
            for _ in range(DISK_MIB + 1):
                os.write(filler.fileno(), bytes(1 << 20))

    def free_disk(self) -> None:
        (self.dir / "filler").unlink(missing_ok=True)


def start_cluster(lab: Lab, servers: int, clients: int) -> tuple[list[Machine], list[Machine]]:
    """Snapshots are frequent and nodes are given up quickly, so that short faults reach both."""
    sh("ip link add name switch0 type bridge")
    sh("ip address add 10.77.0.1/24 dev switch0")
    sh("ip link set dev switch0 up")
    ips = [f"10.77.0.{11 + i}" for i in range(servers)]
    server = f"""
server {{
  enabled                 = true
  bootstrap_expect        = {servers}
  raft_snapshot_threshold = 300
  min_heartbeat_ttl       = "2s"
  heartbeat_grace         = "3s"
  failover_heartbeat_ttl  = "10s"
  server_join {{
    retry_join     = {json.dumps(ips)}
    retry_interval = "1s"
  }}
}}
"""
    client = client_role([]).replace("[]", json.dumps([f"{ip}:4647" for ip in ips]))
    return (
        [Machine(lab, f"server{i + 1}", ip, server).start() for i, ip in enumerate(ips)],
        [
            Machine(lab, f"client{i + 1}", f"10.77.0.{101 + i}", client).start()
            for i in range(clients)
        ],
    )
