"""What a scenario works with: agents, their HTTP API and CLI, and waiting.

A scenario sees only what a user sees, so the same code runs against Caravan and stock Nomad.
"""

from __future__ import annotations

import json
import os
import signal
import ssl
import subprocess
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
LAB = Path(__file__).resolve().parent.parent


def scenario(
    function: Callable[..., None] | None = None, *, beyond_nomad: str = "", timeout: int = 150
) -> Any:
    """Marks a scenario. `beyond_nomad` says why stock Nomad 1.11.3 does not pass it."""

    def mark(f: Any) -> Any:
        f.scenario = {"beyond_nomad": beyond_nomad, "timeout": timeout}
        return f

    return mark(function) if function else mark


def until(condition: Callable[[], T], what: str, timeout: float = 40) -> T:
    """Polls until `condition` returns something true, and returns that."""
    deadline = time.monotonic() + timeout
    last: object
    while True:
        try:
            last = found = condition()
            if found:
                return found
        except (ApiError, OSError) as error:
            last = error
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout} s for: {what} (last saw {last!r})")
        time.sleep(0.1)


def stays(condition: Callable[[], Any], what: str, seconds: float = 3) -> None:
    """Asserts that `condition` is true throughout the next `seconds`."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        assert condition(), f"stopped being true: {what}"
        time.sleep(0.1)


def equal(actual: Any, expected: Any, what: str = "") -> None:
    assert actual == expected, f"{what or 'value'}: got {actual!r}, expected {expected!r}"


def peer(name: str) -> str:
    """The path of a real program from lab/peer."""
    return subprocess.check_output([LAB / "peer", name], text=True).strip()


def task_job(
    name: str,
    script: str = "exec sleep 600",
    *,
    kind: str = "service",
    count: int = 1,
    job: str = "",
    group: str = "",
    task: str = "",
    cpu: int = 20,
    memory: int = 32,
) -> str:
    """HCL for a job with group "g" and raw_exec task "t"; `job`, `group`, `task` add HCL there.

    `script` runs in /bin/sh and lands in an HCL string: write $VAR, since HCL takes ${...}.
    """
    return f"""
job "{name}" {{
  type = "{kind}"
  {job}
  group "g" {{
    count = {count}
    {group}
    task "t" {{
      driver = "raw_exec"
      config {{
        command = "/bin/sh"
        args    = ["-c", {json.dumps(script)}]
      }}
      resources {{
        cpu    = {cpu}
        memory = {memory}
      }}
      {task}
    }}
  }}
}}
"""


@dataclass
class Response:
    status: int
    headers: Message
    text: str

    def json(self) -> Any:
        return json.loads(self.text) if self.text.strip() else None


class ApiError(Exception):
    def __init__(self, method: str, path: str, response: Response):
        super().__init__(f"{method} {path}: {response.status} {response.text[:400]}")


class Agent:
    """One agent process. Set `token`, or `tls` and `env`, to change how it is called."""

    def __init__(self, lab: Lab, name: str, ports: tuple[int, int, int], args: list[str]):
        self.lab, self.name, self.args = lab, name, args
        self.http_port, self.rpc_port, self.serf_port = ports
        self.dir = lab.dir / name
        self.token = ""
        self.tls: ssl.SSLContext | None = None
        self.env: dict[str, str] = {}
        self.process: subprocess.Popen[bytes]

    @property
    def address(self) -> str:
        return f"{'https' if self.tls else 'http'}://127.0.0.1:{self.http_port}"

    def start(self) -> Agent:
        self.process = self.lab.spawn(self.name, self.lab.agent_binary, "agent", *self.args)
        return self

    def stop(self, how: int = signal.SIGINT) -> None:
        self.process.send_signal(how)
        self.process.wait(40)

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def log(self) -> str:
        return (self.lab.dir / f"{self.name}.log").read_text(errors="replace")

    def open(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        token: str | None = None,
        headers: dict[str, str] | None = None,
        timeout: float = 30,
    ) -> Any:
        """The raw reply, whatever its status. A `body` that is not bytes goes as JSON."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, headers or {}, method=method)
        if secret := self.token if token is None else token:
            request.add_header("X-Nomad-Token", secret)
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=self.tls)
        )
        try:
            return opener.open(request, timeout=timeout)
        except urllib.error.HTTPError as reply:
            return reply

    def request(self, method: str, path: str, body: Any = None, **options: Any) -> Response:
        with self.open(method, path, body, **options) as reply:
            return Response(reply.status, reply.headers, reply.read().decode(errors="replace"))

    def call(self, method: str, path: str, body: Any = None, **options: Any) -> Any:
        """The reply's JSON; raises ApiError unless the status is 2xx."""
        response = self.request(method, path, body, **options)
        if response.status // 100 != 2:
            raise ApiError(method, path, response)
        return response.json()

    def get(self, path: str, **options: Any) -> Any:
        return self.call("GET", path, **options)

    def put(self, path: str, body: Any = None, **options: Any) -> Any:
        return self.call("PUT", path, body, **options)

    def delete(self, path: str, **options: Any) -> Any:
        return self.call("DELETE", path, **options)

    def stream(self, path: str, **options: Any) -> Iterator[Any]:
        """Yields each line of a newline-delimited JSON stream."""
        with self.open("GET", path, **options) as reply:
            assert reply.status == 200, f"GET {path}: {reply.status}"
            yield from (json.loads(line) for line in reply if line.strip())

    def cli(self, *args: Any, **options: Any) -> subprocess.CompletedProcess[str]:
        """Runs the CLI against this agent; options as for Lab.cli."""
        env = {"NOMAD_ADDR": self.address, **({"NOMAD_TOKEN": self.token} if self.token else {})}
        return self.lab.cli(*args, env=env | self.env | options.pop("env", {}), **options)

    def parse(self, hcl: str) -> Any:
        return self.put("/v1/jobs/parse", {"JobHCL": hcl, "Canonicalize": True})

    def run(self, job: str | dict[str, Any]) -> Any:
        """Registers a job given as HCL or as parsed JSON."""
        return self.put("/v1/jobs", {"Job": self.parse(job) if isinstance(job, str) else job})

    def allocs(self, job: str, status: str = "", namespace: str = "default") -> list[Any]:
        found = self.get(f"/v1/job/{job}/allocations?namespace={namespace}")
        return [a for a in found if not status or a["ClientStatus"] == status]

    def wait_allocs(
        self, job: str, count: int = 1, status: str = "running", namespace: str = "default"
    ) -> list[Any]:
        """Waits until exactly `count` (at least 1) allocations have this client status."""

        def found() -> list[Any]:
            allocs = self.allocs(job, status, namespace)
            return allocs if len(allocs) == count else []

        return until(found, f"{count} {status} allocations of {job}")

    def wait_eval(self, eval_id: str, namespace: str = "default") -> Any:
        def done() -> Any:
            evaluation = self.get(f"/v1/evaluation/{eval_id}?namespace={namespace}")
            return evaluation if evaluation["Status"] != "pending" else None

        return until(done, "the evaluation to be processed")

    def wait_nodes(self, count: int) -> list[Any]:
        def ready() -> list[Any]:
            nodes = [n for n in self.get("/v1/nodes") if n["Status"] == "ready"]
            return nodes if len(nodes) == count else []

        return until(ready, f"{count} ready nodes", 60)

    def wait_leader(self) -> str:
        what = f"{self.name} to know a leader"
        return str(until(lambda: self.get("/v1/status/leader"), what, 60))

    def cat(self, alloc_id: str, path: str) -> str:
        """A file of an allocation, such as "t/local/out" or "alloc/logs/t.stdout.0"."""
        url = f"/v1/client/fs/cat/{alloc_id}?path={path}"
        response = self.request("GET", url)
        if response.status != 200:
            raise ApiError("GET", url, response)
        return response.text


class Lab:
    """A scenario's machine: a scratch folder, and the processes started on it.

    Every client has node CPU 4000 MHz and memory 4096 MiB, and raw_exec on. `config` is more
    agent HCL, given as a later -config file, so it overrides these.
    """

    def __init__(self, directory: Path, agent_binary: str, cli_binary: str, stock_nomad: bool):
        self.dir, self.agent_binary, self.cli_binary = directory, agent_binary, cli_binary
        self.stock_nomad = stock_nomad
        self.agents: list[Agent] = []

    def write(self, name: str, text: str | bytes) -> Path:
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def spawn(
        self, name: str, *command: Any, env: dict[str, str] | None = None
    ) -> subprocess.Popen[bytes]:
        """Starts a background process that logs to NAME.log and ends with the scenario."""
        with open(self.dir / f"{name}.log", "ab") as log:
            return subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.dir,
                env=os.environ | (env or {}),
            )

    def cli(
        self,
        *args: Any,
        status: int | None = 0,
        stdin: str = "",
        env: dict[str, str] | None = None,
        timeout: float = 90,
    ) -> subprocess.CompletedProcess[str]:
        """Runs the CLI in the scratch folder and asserts its exit `status` (None: any)."""
        words = [str(word) for word in args]
        done = subprocess.run(
            [self.cli_binary, *words],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=self.dir,
            env=os.environ | (env or {}),
            timeout=timeout,
        )
        assert status in (None, done.returncode), (
            f"`{' '.join(words)}` exited {done.returncode}, expected {status}:\n"
            f"{done.stdout[-1500:]}{done.stderr[-1500:]}"
        )
        return done

    def agent(self, name: str, role: str, config: str = "", *flags: str) -> Agent:
        """An agent that is not started yet. The Nth one listens on 4646 + 10 N and up."""
        base = 4646 + 10 * len(self.agents)
        common = f"""
name      = "{name}"
bind_addr = "127.0.0.1"
{"" if "-dev" in flags else f'data_dir  = "{self.dir / name}"'}
ports {{
  http = {base}
  rpc  = {base + 1}
  serf = {base + 2}
}}
advertise {{
  http = "127.0.0.1:{base}"
  rpc  = "127.0.0.1:{base + 1}"
  serf = "127.0.0.1:{base + 2}"
}}
"""
        files = [LAB / "nomad-offline.hcl"] if self.stock_nomad else []
        files += [self.write(f"{name}.hcl", common + role), self.write(f"{name}.more.hcl", config)]
        args = [*flags, *(f"-config={file}" for file in files)]
        self.agents.append(Agent(self, name, (base, base + 1, base + 2), args))
        return self.agents[-1]

    def dev(self, config: str = "") -> Agent:
        """`agent -dev`, with its node ready."""
        agent = self.agent("dev", client_role([]), config, "-dev").start()
        agent.wait_nodes(1)
        return agent

    def servers(self, count: int = 1, config: str = "", name: str = "server") -> list[Agent]:
        """Servers that have joined each other and elected a leader."""
        first = 4648 + 10 * len(self.agents)
        role = server_role(count, [first + 10 * i for i in range(count)])
        servers = [self.agent(f"{name}{i + 1}", role, config).start() for i in range(count)]
        for server in servers:
            server.wait_leader()
        return servers

    def client(self, name: str, servers: list[Agent], config: str = "") -> Agent:
        """A started client; follow with `server.wait_nodes(n)`."""
        return self.agent(name, client_role(servers), config).start()


def server_role(expect: int, serf_ports: list[int]) -> str:
    join = json.dumps([f"127.0.0.1:{port}" for port in serf_ports])
    return f"""
server {{
  enabled          = true
  bootstrap_expect = {expect}
  server_join {{
    retry_join     = {join}
    retry_interval = "1s"
  }}
}}
"""


def client_role(servers: list[Agent]) -> str:
    addresses = json.dumps([f"127.0.0.1:{server.rpc_port}" for server in servers])
    return f"""
client {{
  enabled           = true
  servers           = {addresses}
  network_interface = "lo"
  cpu_total_compute = 4000
  memory_total_mb   = 4096
}}
plugin "raw_exec" {{
  config {{
    enabled = true
  }}
}}
"""
