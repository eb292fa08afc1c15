"""Floods an agent that has a small heap, which must refuse with 429, serve writers and live on."""

from __future__ import annotations

import argparse
import os
import resource
import socket
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from harness import Agent, Lab, task_job, until

HEAP = "-Xmx128m"


def never_read(agent: Agent, path: str) -> socket.socket:
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    connection.connect(("127.0.0.1", agent.http_port))
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: agent\r\n\r\n".encode())
    return connection


def flood(what: str, callers: int, calls: int, call: Callable[[int], int]) -> Counter[str]:
    def outcome(number: int) -> str:
        try:
            return str(call(number))
        except OSError:
            return "closed"  # refused while the caller was still sending

    with ThreadPoolExecutor(callers) as pool:
        outcomes = Counter(pool.map(outcome, range(calls)))
    print(f"{what}: {dict(outcomes)}")
    return outcomes


def run(lab: Lab, _: argparse.Namespace) -> list[str]:
    os.environ["CARAVAN_JAVA_OPTS"] = f"{os.environ.get('CARAVAN_JAVA_OPTS', '')} {HEAP}"
    resource.setrlimit(resource.RLIMIT_NOFILE, (8192, 8192))
    server = lab.servers(1, "limits { http_max_conns_per_client = 0 }")[0]
    client = lab.client("client", [server], "limits { http_max_conns_per_client = 0 }")
    server.wait_nodes(1)
    server.run(task_job("loud", "yes | head -c 20000000; exec sleep 600"))
    log = f"/v1/client/fs/logs/{server.wait_allocs('loud')[0]['ID']}?task=t&type=stdout&follow=true"
    job = server.parse(task_job("large", count=0))

    def write_variable(number: int) -> int:
        body = {"Items": {"value": f"{number:60000}"}}
        agent = (server, client)[number % 2]
        return agent.request("PUT", f"/v1/var/flood/{number % 10}", body, timeout=120).status

    def write_job(number: int) -> int:
        body = {"Job": job | {"Meta": {"text": f"{number:500000}"}}}
        return server.request("PUT", "/v1/jobs", body, timeout=120).status

    def upload(_: int) -> int:
        return server.request("PUT", "/v1/jobs", b" " * (6 << 20), timeout=120).status

    idle = [never_read(server, path) for path in [log] * 20 + ["/v1/event/stream"] * 40]
    idle += [never_read(server, "/v1/nodes?index=999999999&wait=20s") for _ in range(2000)]
    until(lambda: server.request("GET", "/v1/jobs").status == 429, "reads to be refused")
    beside = flood("large jobs, one at a time, beside readers that never read", 1, 400, write_job)
    variables = flood("variables from 600 callers", 600, 3000, write_variable)
    uploads = flood("bodies of 6 MiB from 50 callers", 50, 200, upload)
    for connection in idle:
        connection.close()
    until(lambda: server.get("/v1/var/flood/0"), "reads to be served again", 90)
    promises = {
        "readers hold up no writer": set(beside) == {"200"},
        "a write is done or refused": "200" in variables
        and set(variables) <= {"200", "429", "closed"},
        "an upload is read or refused": set(uploads) <= {"400", "429", "closed"},
        "the agents live on": all(agent.process.poll() is None for agent in (server, client)),
        "no heap ran out": "OutOfMemoryError" not in server.log() + client.log(),
    }
    return [f"it is not so that {promise}" for promise, kept in promises.items() if not kept]
