"""What Caravan adds to placing: gangs, job order, job why, surge, rebalance and quotas."""

import json

from _acl import allowed, grant, secured, token_for
from _cluster import Collector, three_servers, wait_new_leader
from _scheduling import (
    NO_RESCHEDULE,
    NO_RESTART,
    QUICK,
    Ledger,
    block,
    fields,
    live,
    meta,
    node,
    per_node,
    table,
    wait_deployment,
    wait_for_file,
    wait_running,
)
from harness import equal, scenario, stays, task_job, until

ADDED = "Nomad has no such feature"
PAID = "only Nomad Enterprise has quotas"
SURGE = block("migrate", surge=1, min_healthy_time="1s")
BY_RACK = block("spread", attribute="${meta.rack}")


def fleet(lab, *clients):
    """Three servers, the leader first, and a ready client for each config: n1, n2, ..."""
    servers = three_servers(lab)
    for number, config in enumerate(clients, 1):
        lab.client(f"n{number}", servers, config)
    servers[0].wait_nodes(len(clients))
    return servers


def change_leader(servers):
    """Kills the leader, which is first, and returns the new one."""
    servers[0].kill()
    leader = wait_new_leader(servers[1:])
    until(lambda: leader.get("/v1/jobs") is not None, "the new leader to answer")
    return leader


def description(agent, job):
    return agent.get(f"/v1/job/{job}")["StatusDescription"]


def quota_file(lab, memory, more=""):
    limit = block("limit", block("region_limit", more, memory=memory), region="global")
    return lab.write("quota.hcl", f'name = "team"\n{limit}')


@scenario(beyond_nomad=ADDED, timeout=240)
def gang_waits_whole_across_a_change_of_leader(lab):
    """A gang of which half fits gets nothing, and all in one plan once a node joins."""
    servers = fleet(lab, "")
    hcl = task_job("mpi", kind="batch", count=2, memory=3000, job="gang = true")
    path = lab.write("mpi.hcl", hcl)
    assert "only 1 of the 2" in servers[0].cli("job", "plan", path, status=1).stdout
    assert "all or nothing" in servers[0].cli("job", "run", path, status=2).stdout
    leader = change_leader(servers)
    stays(lambda: not leader.allocs("mpi"), "no part of the gang is placed", 2)
    assert "gang" in leader.cli("job", "why", "mpi").stdout
    lab.client("n2", servers[1:])
    equal(len({a["CreateIndex"] for a in leader.wait_allocs("mpi", 2)}), 1, "plans")


@scenario(beyond_nomad=ADDED, timeout=240)
def after_holds_a_job_and_its_timeout_across_a_change_of_leader(lab):
    """Jobs start when their prerequisite is complete or healthy, or give up in time."""
    servers = fleet(lab, "")
    first, gate = servers[0], lab.dir / "gate"
    first.run(task_job("migrate", wait_for_file(gate), kind="batch"))
    app = task_job("app", job=block('after "migrate"', status="complete"), group=QUICK)
    assert 'waiting for job "migrate"' in first.cli("job", "run", lab.write("app.hcl", app)).stdout
    first.run(task_job("proxy", job=block('after "app"', status="healthy")))
    first.run(task_job("hasty", job=block('after "nobody"', timeout="8s")))
    shown = fields(first.cli("job", "status", "app").stdout)
    equal(shown["Status"], "pending")
    assert '"migrate" to be complete' in shown["Status Description"], shown

    leader = change_leader(servers)
    until(lambda: "timed out after 8s" in description(leader, "hasty"), "hasty to give up")
    equal(leader.get("/v1/job/hasty")["Status"], "dead")
    equal(leader.allocs("app") + leader.allocs("proxy") + leader.allocs("hasty"), [])
    gate.touch()
    (proxy,) = leader.wait_allocs("proxy")
    assert proxy["CreateIndex"] > wait_deployment(leader, "app", 0, "successful")["ModifyIndex"]


@scenario(beyond_nomad=ADDED)
def after_refuses_cycles_and_outlasts_a_failed_prerequisite(lab):
    """Bad after blocks are refused by name, and a failed prerequisite releases nothing."""
    agent = lab.dev()
    for bad, words in {
        block('after "a"'): "after itself",
        block('after "b"', status="done"): "status",
        block('after "b"', timeout="-1s"): "timeout",
        block('after "b"') * 2: "duplicate",
    }.items():
        done = agent.cli("job", "validate", lab.write("a.hcl", task_job("a", job=bad)), status=1)
        assert words in done.stdout + done.stderr, done
    agent.run(task_job("a", job=block('after "b"')))
    closing = agent.parse(task_job("b", kind="batch", job=block('after "a"')))
    refused = agent.request("PUT", "/v1/jobs", {"Job": closing})
    assert refused.status == 400 and "b after a after b" in refused.text, refused.text

    agent.run(task_job("b", "exit 1", kind="batch", group=NO_RESTART + NO_RESCHEDULE))
    until(lambda: "it has failed" in description(agent, "a"), "the failure to show")
    equal(agent.allocs("a"), [])
    agent.run(task_job("b", "true", kind="batch"))
    agent.wait_allocs("a")


@scenario(beyond_nomad=ADDED)
def why_gives_needed_against_free_to_those_who_may_read_nodes(lab):
    """job why names the first rule that fails and a change that works; nodes need node:read."""
    agent = secured(lab)
    agent.run(task_job("big", memory=5000))
    output = agent.cli("job", "why", "big").stdout
    assert "5000 MiB" in output and "4096 MiB free" in output, output
    assert "lower the group's memory from 5000 to 4096 MiB" in output, output
    assert "4096 MiB free" in agent.cli("job", "why", "-group=g", "-node=agent", "big").stdout
    for flag in ("-group=nope", "-node=nope"):
        assert "nope" in agent.cli("job", "why", flag, "big", status=1).stderr

    reader = token_for(agent, grant("default", "read-job"))
    hidden = agent.request("GET", "/v1/job/big/why", token=reader)
    assert hidden.json()["NodesHidden"] and "4096" not in hidden.text, hidden.text
    assert not allowed(agent, reader, "/v1/job/big/why?node=agent")
    assert not allowed(agent, reader, "/v1/job/big/rebalance", {})
    assert not allowed(agent, "", "/v1/job/big/why")

    agent.run(task_job("big", memory=4096))
    agent.wait_allocs("big")
    agent.cli("job", "stop", "-detach", "big")
    assert "stopped" in agent.cli("job", "why", "big").stdout


@scenario(beyond_nomad=ADDED, timeout=240)
def drain_with_surge_never_runs_short_across_a_change_of_leader(lab):
    """Each new copy starts before an old one stops, one at a time."""
    servers, ledger = fleet(lab, ""), Ledger(lab)
    servers[0].run(ledger.job("web", "v1", count=2, group=SURGE + QUICK))
    wait_deployment(servers[0], "web", 0, "successful")
    lab.client("n2", servers)
    servers[0].wait_nodes(2)
    servers[0].cli("node", "drain", "-enable", "-yes", "-detach", node(servers[0], "n1")["ID"])
    until(lambda: len(ledger.entries()) > 2, "the first successor")
    leader = change_leader(servers)
    until(lambda: not node(leader, "n1")["Drain"], "the drain to end", 90)
    equal(per_node(wait_running(leader, "web", 2)), {"n2": 2})
    equal(ledger.levels(2), [3, 2, 3, 2], "processes after each start and stop")


@scenario(beyond_nomad=ADDED, timeout=240)
def rebalance_follows_a_spread_across_a_change_of_leader(lab):
    """A dry run moves nothing; the real one evens the racks out at the pace of migrate."""
    servers, ledger = fleet(lab, meta(rack="a")), Ledger(lab)
    first = servers[0]
    first.run(ledger.job("web", "v1", count=4, group=SURGE + QUICK + BY_RACK))
    wait_deployment(first, "web", 0, "successful")
    lab.client("n2", servers, meta(rack="b"))
    first.wait_nodes(2)
    preview = first.cli("job", "rebalance", "-dry-run", "web").stdout
    equal([row["To"].split()[0] for row in table(preview.split("\n\n")[1])], ["n2", "n2"])
    stays(lambda: per_node(live(first, "web")) == {"n1": 4}, "a dry run moves nothing", 1)

    first.cli("job", "rebalance", "web")
    leader = change_leader(servers)
    until(lambda: per_node(live(leader, "web")) == {"n1": 2, "n2": 2}, "even racks", 90)
    ledger.wait(v1=4)
    equal(ledger.levels(4), [5, 4, 5, 4], "processes after each start and stop")
    assert "nothing to move" in leader.cli("job", "rebalance", "web").stdout


@scenario(beyond_nomad=PAID, timeout=240)
def quota_blocks_placements_across_a_change_of_leader(lab):
    """Work beyond a quota waits, and goes on when usage falls or the limit rises."""
    servers = fleet(lab, "")
    first = servers[0]
    first.cli("quota", "apply", quota_file(lab, 300))
    first.cli("namespace", "apply", "-quota", "team", "default")
    first.run(task_job("old", memory=100))
    first.wait_allocs("old")
    web = lab.write("web.hcl", task_job("web", kind="batch", count=4, memory=100))
    output = first.cli("job", "run", web, status=2).stdout
    assert 'Quota limit hit "memory exhausted (400 needed > 300 limit)"' in output, output
    (blocked,) = [e for e in first.get("/v1/job/web/evaluations") if e["Status"] == "blocked"]
    equal(blocked["QuotaLimitReached"], "team")

    leader = change_leader(servers)
    (row,) = table(leader.cli("quota", "status", "team").stdout, "Quota Limits")
    equal((row["Region"], row["Memory Usage"]), ("global", "300 / 300"))
    leader.cli("job", "stop", "-detach", "old")
    wait_running(leader, "web", 3)
    leader.cli("quota", "apply", quota_file(lab, 400))
    wait_running(leader, "web", 4)


@scenario(beyond_nomad=PAID)
def quota_commands_routes_and_policies(lab):
    """The quota commands, routes, events, search and storage limits, and who may use them."""
    agent = secured(lab)
    events = Collector(agent.stream("/v1/event/stream?topic=Quota&index=1"))
    agent.cli("quota", "init")
    agent.cli("quota", "apply", "spec.hcl")
    agent.cli("quota", "init", "-json")
    agent.cli("quota", "apply", "-json", "spec.json")
    agent.cli("quota", "apply", quota_file(lab, 500, block("storage", variables=-1)))
    equal([q["Name"] for q in table(agent.cli("quota", "list").stdout)], ["default-quota", "team"])
    until(lambda: "QuotaSpecUpserted" in json.dumps(events.items), "an event")
    found = agent.put("/v1/search", {"Context": "quotas", "Prefix": "te"})
    equal(found["Matches"], {"quotas": ["team"]})

    agent.cli("namespace", "apply", "-quota", "nope", "ops", status=1)
    agent.cli("namespace", "apply", "-quota", "team", "ops")
    assert "0 / 500" in agent.cli("namespace", "status", "ops").stdout
    inspected = json.loads(agent.cli("quota", "inspect", "team").stdout)
    (limit,) = inspected["Spec"]["Limits"]
    equal(list(inspected["Usages"]["global"]["Used"]), [limit["Hash"]])
    gauges = agent.get("/v1/metrics")["Gauges"]
    (used,) = [g for g in gauges if g["Name"] == "nomad.nomad.quota.utilization.memory_mb"]
    equal((used["Labels"]["quota_name"], used["Labels"]["namespace"]), ("team", "ops"))
    refused = agent.request("PUT", "/v1/var/x?namespace=ops", {"Items": {"a": "b"}})
    assert refused.status == 400 and "allows no variables" in refused.text, refused.text

    member = token_for(agent, grant("ops", "read-job"))
    reader = token_for(agent, 'quota { policy = "read" }')
    writer = token_for(agent, 'quota { policy = "write" }')
    equal([u["Name"] for u in agent.get("/v1/quota-usages", token=member)], ["team"])
    assert allowed(agent, member, "/v1/quota/usage/team")
    assert not allowed(agent, member, "/v1/quota/default-quota")
    assert allowed(agent, reader, "/v1/quota/default-quota")
    assert not allowed(agent, reader, "/v1/quota", {"Name": "new"})
    assert allowed(agent, writer, "/v1/quota/new", {"Name": "new"})

    assert "ops" in agent.cli("quota", "delete", "team", status=1).stderr
    agent.cli("namespace", "apply", "-quota", "", "ops")
    agent.cli("quota", "delete", "team")
    equal(agent.request("GET", "/v1/quota/team").status, 404)
