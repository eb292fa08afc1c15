"""What Nomad lacks or sells: batch for scripts, healthy services in DNS, paced template restarts,
the audit log and the snapshot agent. The DNS scenarios need `dig`."""

import json
import signal
import socket
import subprocess
import time

from _acl import ACL, grant, new_token, put_policy, secured
from _cluster import set_variable, three_servers, wait_new_leader
from _workloads import NO_RETRIES, check, events, service, set_health, template, web_job
from harness import equal, scenario, stays, task_job, until

LACKS = "Nomad has no such feature"
PAID = "only Nomad Enterprise has it"
DNS = "client {\n service_dns {\n port = 8653\n }\n}\n"
# Long enough for an agent to restart, and short enough to wait for a dead node.
HEARTBEATS = 'server {\n min_heartbeat_ttl = "1s"\n heartbeat_grace = "20s"\n}\n'
ONE_RETRY = """
restart { attempts = 0 }
reschedule {
  attempts       = 1
  interval       = "1h"
  delay          = "5s"
  delay_function = "constant"
}
"""


def block(kind, **settings):
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    return "\n".join([kind + " {", *lines, "}\n"])


def background(lab, agent, name, *args):
    env = {"NOMAD_ADDR": agent.address, "NOMAD_TOKEN": agent.token}
    return lab.spawn(name, lab.cli_binary, *args, env=env)


def output(lab, name):
    return (lab.dir / f"{name}.log").read_text()


def outcome(agent, job):
    return agent.get(f"/v1/job/{job}/outcome")


def dispatch(agent, job, **meta):
    return agent.put(f"/v1/job/{job}/dispatch", {"Meta": meta})["DispatchedJobID"]


def cluster(lab, clients=1, config=""):
    """Three servers, the leader first, and their clients."""
    servers = three_servers(lab, HEARTBEATS)
    nodes = [lab.client(f"client{i + 1}", servers, config) for i in range(clients)]
    servers[0].wait_nodes(clients)
    return servers, nodes


def depose(servers):
    servers[0].kill()
    return wait_new_leader(servers[1:])


@scenario(beyond_nomad=LACKS)
def wait_exit_codes(lab):
    """`-wait` tells success, failure and a stop apart, and refuses a job with no work."""
    agent = lab.dev()

    def run(job, status):
        done = agent.cli("job", "run", "-wait", lab.write("job.hcl", job), status=status)
        return done.stdout + done.stderr

    assert '"complete"' in run(task_job("good", "sleep 1", kind="batch", count=2), 0)
    assert "earlier run" in run(task_job("good", "sleep 1", kind="batch", count=2), 0)
    assert "Exit Code: 7" in run(task_job("bad", "exit 7", kind="batch", group=NO_RETRIES), 2)
    run(task_job("everywhere", "true", kind="sysbatch"), 0)
    second_try = f"test -e {lab.dir}/tried || {{ touch {lab.dir}/tried; exit 1; }}"
    assert "did not succeed" in run(task_job("again", second_try, kind="batch", group=ONE_RETRY), 0)

    update = block("update", min_healthy_time="1s", progress_deadline="0s", auto_revert=True)
    assert '"healthy"' in run(task_job("web", group=update + NO_RETRIES), 0)
    run(task_job("web", "exit 1", group=update + NO_RETRIES), 2)
    run(task_job("agent", kind="system"), 0)

    nightly = task_job("nightly", kind="batch", job=block("periodic", crons=["@daily"]))
    assert "Nothing was submitted" in run(nightly, 1)
    equal(agent.request("GET", "/v1/job/nightly").status, 404)
    agent.cli("job", "run", "-wait", "-detach", "job.hcl", status=1)

    file = lab.write("long.hcl", task_job("long", kind="batch"))
    waiter = background(lab, agent, "waiter", "job", "run", "-wait", file)
    agent.wait_allocs("long")
    agent.delete("/v1/job/long")
    equal(waiter.wait(30), 3, output(lab, "waiter"))


@scenario(beyond_nomad=LACKS)
def max_run_duration(lab):
    """Work that hangs fails at its limit, which a restart of the node's agent does not renew."""
    (server,) = lab.servers()
    client = lab.client("client", [server])
    server.wait_nodes(1)
    refused = server.request(
        "PUT", "/v1/jobs", {"Job": server.parse(task_job("web", group='max_run_duration = "1s"'))}
    )
    assert "only batch and sysbatch" in refused.text, refused.text

    limit = 'max_run_duration = "8s"\n' + NO_RETRIES
    file = lab.write("hangs.hcl", task_job("hangs", kind="batch", group=limit))
    waiter = background(lab, server, "waiter", "job", "run", "-wait", file)
    server.run(task_job("in-time", "sleep 5", kind="batch", group=limit))
    (alloc,) = server.wait_allocs("hangs")
    server.wait_allocs("in-time")
    client.kill()
    time.sleep(8)
    client.start().wait_leader()
    until(lambda: server.allocs("hangs", "failed"), "the overdue task to be killed", 7)
    assert "max_run_duration of 8s" in events(server, alloc)
    equal(waiter.wait(30), 2, output(lab, "waiter"))
    server.wait_allocs("in-time", status="complete")


@scenario(beyond_nomad=LACKS, timeout=240)
def queue_through_a_change_of_leader(lab):
    """Dispatches run in order, two at a time, and `-wait` outlasts the server that it asks."""
    servers, _ = cluster(lab)
    log = lab.write("runs", "")
    script = f"echo +$NOMAD_META_n >> {log}; until test -e {lab.dir}/go$NOMAD_META_n; "
    script += f"do sleep 0.1; done; echo -$NOMAD_META_n >> {log}"
    rules = block("parameterized", max_running=2, meta_required=["n"])
    servers[0].run(task_job("work", script, kind="batch", job=rules))
    children = [dispatch(servers[0], "work", n=str(n)) for n in range(6)]
    waiter = background(lab, servers[0], "waiter", *"job dispatch -wait -meta n=6 work".split())
    until(lambda: "Queued at position 5" in output(lab, "waiter"), "the last to be queued")
    assert "queued" in servers[1].cli("job", "status", "work").stdout
    servers[0].put(f"/v1/job/{children[5]}/evaluate")
    servers[0].delete(f"/v1/job/{children[3]}")
    until(lambda: len(log.read_text().split()) == 2, "two to run")
    stays(lambda: len(log.read_text().split()) == 2, "no third runs", 2)

    leader = depose(servers)
    for done, started in [(1, 2), (2, 4), (4, 5), (5, 6)]:
        lab.write(f"go{done}", "")
        until(lambda n=started: f"+{n}" in log.read_text(), f"child {started} to start")
    equal(log.read_text().split()[2:], "-1 +2 -2 +4 -4 +5 -5 +6".split())
    lab.write("go6", "")
    servers[0].start()
    equal(waiter.wait(60), 0, output(lab, "waiter"))
    equal(outcome(leader, children[3])["Status"], "stopped")


@scenario(beyond_nomad=LACKS, timeout=240)
def kept_runs(lab):
    """The latest children outlive `system gc` with their results, under a new leader too."""
    servers, _ = cluster(lab)
    rules = block("parameterized", keep_runs=2, meta_required=["code"])
    script = "echo result; exit $NOMAD_META_code"
    servers[0].run(task_job("work", script, kind="batch", job=rules, group=NO_RETRIES))
    schedule = block("periodic", crons=["@yearly"], keep_runs=1)
    servers[0].run(task_job("cron", "true", kind="batch", job=schedule))
    children = [dispatch(servers[0], "work", code=code) for code in "0030"]
    for _ in range(2):
        servers[0].put("/v1/job/cron/periodic/force")
        time.sleep(1.1)
    for job, count in [("work", 4), ("cron", 2)]:
        summary = f"/v1/job/{job}/summary"
        until(lambda s=summary, n=count: servers[0].get(s)["Children"]["Dead"] == n, "the runs")
    latest_launch = servers[0].get("/v1/job/cron/runs")[0]["JobID"]

    leader = depose(servers)
    leader.cli("system", "gc")
    runs = [(run["JobID"], run["Status"]) for run in leader.get("/v1/job/work/runs")]
    equal(runs, [(children[3], "complete"), (children[2], "failed")])
    equal([run["JobID"] for run in leader.get("/v1/job/cron/runs")], [latest_launch])
    (alloc,) = leader.allocs(children[2])
    until(lambda: leader.cat(alloc["ID"], "alloc/logs/t.stdout.0") == "result\n", "the kept log")
    assert "Latest Runs" in leader.cli("job", "status", "work").stdout


def dig(name, kind="A", *options):
    command = ["dig", "@127.0.0.1", "-p", "8653", "+tries=1", *options, name, kind]
    return subprocess.run(command, capture_output=True, text=True).stdout


def ports_in_dns(name="web", *options):
    lines = dig(f"{name}.default.service.nomad", "SRV", "+short", *options).splitlines()
    return sorted(int(line.split()[2]) for line in lines if not line.startswith(";"))


def healthy(agent, name="web"):
    return agent.get(f"/v1/service/{name}?healthy=true")


@scenario(beyond_nomad=LACKS, timeout=240)
def healthy_services(lab):
    """The API, templates and DNS follow checks, through a new leader and a disconnected node."""
    servers, _ = cluster(lab, 1, DNS)
    leader, asked = servers[0], servers[1]
    second = lab.client("second", servers)
    leader.wait_nodes(2)

    def on(node):
        return block("constraint", attribute="${node.unique.name}", value=node)

    group = service("web", check("up")) + block("disconnect", lost_after="1h", replace=False)
    leader.run(web_job(lab, "one", group=group + on("client1")))
    leader.run(web_job(lab, "two", group=group + on("second")))
    text = '{{ range nomadServiceHealthy "web" }}{{ .JobID }} {{ end }}'
    leader.run(task_job("reader", group=on("client1"), task=template(text, change_mode="noop")))
    (reader,) = leader.wait_allocs("reader")

    def passing(*jobs):
        until(lambda: {s["JobID"] for s in healthy(asked)} == set(jobs), f"{jobs} to pass")
        ports = sorted(s["Port"] for s in healthy(asked))
        until(lambda: ports_in_dns() == ports == ports_in_dns("web", "+tcp"), f"{jobs} in DNS")
        until(lambda: set(asked.cat(reader["ID"], "t/local/out").split()) == set(jobs), "the file")

    passing("one", "two")
    index = asked.request("GET", "/v1/service/web?healthy=true").headers["X-Nomad-Index"]
    second.kill()
    second.start().wait_leader()
    woken = asked.request("GET", f"/v1/service/web?healthy=true&index={index}&wait=2s")
    assert len(woken.json()) == 2, "a restart of the agent takes no service out"
    passing("one", "two")
    index = asked.request("GET", "/v1/service/web?healthy=true").headers["X-Nomad-Index"]
    set_health(lab, "one", 500)
    woken = asked.get(f"/v1/service/web?healthy=true&index={index}&wait=25s")
    equal([s["JobID"] for s in woken], ["two"])
    equal(len(asked.get("/v1/service/web")), 2)
    assert "failing" in asked.cli("service", "info", "web").stdout
    assert "failing" not in asked.cli("service", "info", "-healthy", "web").stdout

    depose(servers)
    passing("two")
    set_health(lab, "one", 200)
    passing("one", "two")
    second.kill()
    passing("one")


@scenario(beyond_nomad=LACKS)
def dns_protocol(lab):
    """Record types, case, tags, truncation, EDNS and errors, as dig sees them."""
    agent = lab.dev(DNS)
    services = service("Mixed", 'tags = ["blue"]') + service("six", 'address = "2001:db8::1"')
    services += service("named", 'address = "db.example.com"')
    for n in range(1, 71):
        services += block("service", name="many", provider="nomad", address=f"10.0.0.{n}", port=n)
    agent.run(task_job("all", group='network {\n port "http" {}\n }\n' + services))
    until(lambda: len(ports_in_dns("many")) == 70, "all instances, after falling back on TCP")

    equal(dig("mIxEd.DEFAULT.service.Nomad", "A", "+short"), "127.0.0.1\n")
    assert "mIxEd.DEFAULT.service.Nomad. 0" in dig("mIxEd.DEFAULT.service.Nomad", "A")
    equal(dig("six.default.service.nomad", "AAAA", "+short"), "2001:db8::1\n")
    equal(dig("named.default.service.nomad", "A", "+short"), "db.example.com.\n")
    equal(dig("blue.mixed.default.service.nomad", "A", "+short"), "127.0.0.1\n")
    equal(ports_in_dns("_mixed._tcp"), ports_in_dns("mixed"))
    additional = dig("mixed.default.service.nomad", "SRV", "+noall", "+additional").split()
    equal(additional, ["7f000001.addr.nomad.", "0", "IN", "A", "127.0.0.1"])
    equal(dig("7f000001.addr.nomad", "A", "+short"), "127.0.0.1\n")

    many = "many.default.service.nomad"
    assert " tc " in dig(many, "A", "+noedns", "+ignore")
    assert "ANSWER: 70" in dig(many, "A", "+bufsize=1232", "+ignore")
    assert "BADVERS" in dig(many, "A", "+edns=1", "+noednsnegotiation")
    assert "status: NOERROR" in (nothing := dig(many, "AAAA")) and "ANSWER: 0" in nothing
    for name in ["no.default", "many.nowhere", "red.mixed.default"]:
        assert "NXDOMAIN" in dig(f"{name}.service.nomad"), name
    assert "NOERROR" in dig("default.service.nomad")
    assert "REFUSED" in dig("example.com")
    with socket.socket(type=socket.SOCK_DGRAM) as raw:
        raw.settimeout(10)
        raw.sendto(b"x", ("127.0.0.1", 8653))
        raw.sendto(b"\x00\x07\x00\x00\x00\x01" + bytes(6) + b"\xff\xff", ("127.0.0.1", 8653))
        equal(raw.recv(512)[:4], b"\x00\x07\x80\x01", "FORMERR")
    agent.delete("/v1/job/all")
    until(lambda: "NXDOMAIN" in dig(many), "the stopped service to go")


@scenario(beyond_nomad=LACKS)
def dns_with_acls(lab):
    """With ACLs, a node answers only for the namespaces in which it runs something."""
    agent = secured(lab)
    lab.client("asked", [agent], ACL + DNS)
    agent.wait_nodes(2)
    place = 'constraint {\n attribute = "${node.unique.name}"\n value = "%s"\n }\n'
    agent.run(web_job(lab, "web", group=service("web") + place % "agent"))
    until(lambda: healthy(agent), "the service")
    assert "NXDOMAIN" in dig("web.default.service.nomad")
    agent.run(task_job("neighbour", group=place % "asked"))
    until(ports_in_dns, "the service to be in the other node's DNS")


@scenario(beyond_nomad=LACKS, timeout=300)
def paced_template_restarts(lab):
    """One copy restarts at a time, whatever happens to the leader, an agent or a node."""
    servers, nodes = cluster(lab, 3)
    api = servers[1]
    starts = lab.write("starts", "")
    set_variable(api, "nomad/jobs/web", "v1")
    group = service("web", check("up")) + block("update", min_healthy_time="1s")
    group += block("constraint", operator="distinct_hosts", value="true")
    text = '{{ with nomadVar "nomad/jobs/web" }}{{ .value }}{{ end }}'
    job = web_job(lab, "web", count=3, group=group, task=template(text, change_max_parallel=1))
    # A copy is healthy unless there is a file for its value that says otherwise.
    job = job.replace("web.health", "$(cat local/out).health")
    api.run(job.replace('"exec ', f'"echo $(cat local/out) $NOMAD_ALLOC_ID >> {starts}; exec '))
    until(lambda: api.get("/v1/job/web")["Stable"], "the rollout")

    def started(value):
        return [line.split()[1] for line in starts.read_text().splitlines() if value in line]

    def node_of(alloc_id):
        name = api.get(f"/v1/allocation/{alloc_id}")["NodeName"]
        return next(node for node in nodes if node.name == name)

    set_health(lab, "v2", 500)
    set_variable(api, "nomad/jobs/web", "v2")
    (first,) = until(lambda: started("v2"), "the first restart")
    waiting = next(a for a in api.allocs("web") if a["ID"] != first)
    until(lambda: "waiting for a turn" in events(api, waiting), "the others to wait")
    depose(servers)
    for node in {node_of(first), node_of(waiting["ID"])}:
        node.kill()
        node.start().wait_leader()
    stays(lambda: started("v2") == [first], "only one has restarted", 6)
    set_health(lab, "v2", 200)
    until(lambda: len(started("v2")) == 3, "the others to follow")
    equal(len(set(started("v2"))), 3)

    set_health(lab, "v3", 500)
    set_variable(api, "nomad/jobs/web", "v3")
    (first,) = until(lambda: started("v3"), "the first restart")
    node_of(first).kill()
    until(lambda: len(started("v3")) > 1, "the dead node's turn to pass on")
    stays(lambda: len(started("v3")) == 2, "only one more has restarted", 4)
    set_variable(api, "nomad/jobs/web", "v4")
    until(lambda: len(set(started("v4"))) == 2, "a mended value to reach both that are left")


def audit_events(path):
    return [json.loads(line)["payload"] for line in path.read_text().splitlines()]


@scenario(beyond_nomad=PAID, timeout=240)
def audit_log(lab):
    """A request is logged twice, by the agent that it came to, with its caller and no secret."""
    quiet = block('filter "quiet"', endpoints=["/v1/status/*"], stages=["*"], operations=["*"])
    config = ACL + "audit {\n enabled = true\n" + quiet + "}\n"
    leader, follower, _ = servers = three_servers(lab, config)
    client = lab.client("client", servers, config)
    leader.wait_nodes(1)
    token = new_token(leader, put_policy(leader, "read", grant("default", "list-jobs")), Name="Al")
    secret = token["SecretID"]

    def logged(agent, endpoint):
        found = audit_events(agent.dir / "audit/audit.log")
        return [event for event in found if event["request"]["endpoint"].startswith(endpoint)]

    for agent in (follower, client):
        endpoint = f"/v1/jobs?prefix={agent.name}"
        agent.get(endpoint, token=secret, headers={"User-Agent": "scenario"})
        received, complete = logged(agent, endpoint)
        equal(logged(leader, endpoint), [])
        equal((received["stage"], complete["stage"]), ("OperationReceived", "OperationComplete"))
        equal(complete["id"], received["id"])
        equal(complete["response"], {"status_code": 200})
        equal(received["auth"]["accessor_id"], token["AccessorID"])
        equal(received["auth"]["policies"], ["read"])
        equal(received["request"]["request_meta"]["user_agent"], "scenario")
        equal(received["request"]["node_meta"], {"ip": f"127.0.0.1:{agent.http_port}"})
    equal(logged(follower, "/v1/status"), [])

    follower.request("POST", "/v1/namespace/denied", {}, token="")
    denied = logged(follower, "/v1/namespace/denied")[1]
    equal(denied["response"], {"status_code": 403, "error": "Permission denied"})
    equal((denied["auth"]["accessor_id"], denied["request"]["operation"]), ("anonymous", "POST"))
    set_variable(follower, "a", "hunter2")
    equal(follower.request("PUT", "/v1/var/a?cas=0", {"Items": {"k": "hunter2"}}).status, 409)
    follower.request("PUT", "/v1/var/a", b'{"Items": hunter2}')
    follower.request("GET", f"/v1/acl/token/{secret}")
    follower.request("GET", "/ui/?ott=hunter2")
    file = follower.dir / "audit/audit.log"
    equal(file.stat().st_mode & 0o777, 0o600)
    for hidden in (secret, follower.token, "hunter2"):
        assert hidden not in file.read_text(), hidden

    depose(servers)
    until(lambda: follower.get("/v1/jobs?prefix=after") == [], "the new leader to answer")
    equal(logged(follower, "/v1/jobs?prefix=after")[-1]["response"], {"status_code": 200})


@scenario(beyond_nomad=PAID)
def audit_sinks(lab):
    """Files rotate, and one that cannot be written stops requests only if it is enforced."""
    folder = lab.dir / "trail"

    def config(guarantee):
        sink = {"path": f"{folder}/a.log", "rotate_bytes": 1, "rotate_max_files": 2, "mode": "0640"}
        sink = block('sink "file"', type="file", delivery_guarantee=guarantee, **sink)
        return "audit {\n enabled = true\n" + sink + "}\n"

    agent = lab.dev(config("enforced"))
    agent.get("/v1/jobs")
    equal([file.stat().st_mode & 0o777 for file in folder.iterdir()], [0o640] * 3)

    folder.rename(lab.dir / "moved")
    folder.write_text("in the way")
    equal(agent.request("PUT", "/v1/namespace/unseen", {"Name": "unseen"}).status, 500)
    folder.unlink()
    equal(agent.request("GET", "/v1/namespace/unseen").status, 404)

    lab.write("dev.more.hcl", config("best-effort"))

    def reloaded():
        agent.process.send_signal(signal.SIGHUP)
        return "reloaded" in agent.log()

    until(reloaded, "the reload")
    folder.rename(lab.dir / "moved again")
    folder.write_text("in the way")
    equal(agent.get("/v1/jobs"), [])
    bad = lab.write("bad.hcl", config("sometimes"))
    refusal = lab.cli("config", "validate", bad, status=1)
    assert "delivery_guarantee must be" in refusal.stdout + refusal.stderr


@scenario(beyond_nomad=PAID, timeout=240)
def snapshot_agent(lab):
    """One of two agents saves and prunes, through a new leader, until the other takes over."""
    servers = three_servers(lab, ACL)
    api = servers[1]
    command = ["operator", "snapshot", "agent"]
    api.cli(*command, "-interval=0", "-local-path=once")
    (only,) = (lab.dir / "once").iterdir()
    lab.cli("operator", "snapshot", "inspect", only)
    assert "only in a folder" in api.cli(*command, "-aws-s3-bucket=b", status=1).stderr
    api.cli(*command, "-local-path=denied", env={"NOMAD_TOKEN": ""}, status=1)

    def start(name):
        settings = block("nomad", address=api.address, token=api.token)
        settings += block("snapshot", interval="1s", retain=2) + block("local_storage", path=name)
        return lab.spawn(name, lab.cli_binary, *command, lab.write(f"{name}.hcl", settings))

    def saved(name):
        return output(lab, name).count("saved a snapshot")

    bystander = lab.write("first/nomad-manual.snap", "")
    first = start("first")
    until(lambda: saved("first") > 3, "several snapshots")
    start("second")
    until(lambda: "standing by" in output(lab, "second"), "the second agent to wait")
    depose(servers)
    before = saved("first")
    until(lambda: saved("first") > before + 2, "snapshots under the new leader")
    equal(saved("second"), 0)
    first.terminate()
    equal(first.wait(20), 0)
    equal(len(list((lab.dir / "first").iterdir())), 3)
    assert bystander.exists()
    until(lambda: saved("second"), "the second agent to take over", 12)
