"""Coming over from stock Nomad, and running from a package or a fresh clone."""

import os
import re
import shutil
import signal
import subprocess
import urllib.request

import _every_field as every
from _acl import ACL, Signer, grant, put_policy, secured
from harness import LAB, Lab, equal, peer, scenario, server_role, task_job, until

PEERS = ["nomad"]
OURS = "it is about Caravan's own tools"
ROOT = LAB.parent
VAULT = 'vault {\n enabled = true\n address = "http://127.0.0.1:1"\n}\n'
SPACES = ("default", "team", "team-b")
CSI = 'volume "v" {\n type = "csi"\n source = "v"\n attachment_mode = "file-system"\n'
CSI += ' access_mode = "single-node-writer"\n}\n'


def job_files():
    """By namespace and ID."""
    files = {
        (space, f"web-{n}"): task_job(f"web-{n}", job=f'namespace = "{space}"')
        for space in SPACES
        for n in range(3)
    }
    files["default", "cron"] = task_job("cron", kind="batch", job='periodic { crons = ["@daily"] }')
    files["default", "queue"] = task_job("queue", kind="batch", job="parameterized {}")
    files["default", "system"] = task_job("system", kind="system", job='node_pool = "edge"')
    files["default", "csi"] = task_job("csi", group=CSI)
    files["default", "vm"] = task_job("vm").replace("raw_exec", "qemu")
    files["default", "hello"] = (ROOT / "examples/hello.nomad.hcl").read_text()
    for source in (every.SERVICE, every.MESH, every.PERIODIC, every.PARAMETERIZED, every.SCALING):
        files["default", every.fields(source)["ID"]] = source
    return files


def furnished_nomad(lab):
    stock = Lab(lab.dir, peer("nomad"), peer("nomad"), True)
    stock.agents = lab.agents
    nomad = stock.agent("nomad", server_role(1, []) + ACL, VAULT).start()
    nomad.wait_leader()
    nomad.token = nomad.put("/v1/acl/bootstrap")["SecretID"]
    settings = {"SchedulerAlgorithm": "spread", "MemoryOversubscriptionEnabled": True}
    nomad.put("/v1/operator/scheduler/configuration", settings)
    nomad.put("/v1/node/pools", {"Name": "edge", "Meta": {"a": "b"}})
    for space in SPACES:
        nomad.put("/v1/namespace", {"Name": space, "Description": f"for {space}"})
        put_policy(nomad, space, grant(space, "read-job"))
        nomad.put("/v1/acl/role", {"Name": space, "Policies": [{"Name": space}]})
        for n in range(3):
            variable = {"Items": {"key": f"hush {space} {n}"}}
            until(lambda: nomad.put(f"/v1/var/app/{n}?namespace={space}", variable), "the keyring")
    common = {"TokenLocality": "local", "MaxTokenTTL": "1h"}
    keys = {"JWTValidationPubKeys": [Signer(lab, "ci").public_pem]}
    oidc = {"OIDCDiscoveryURL": "http://127.0.0.1:1", "OIDCClientID": "id"}
    oidc |= {"OIDCClientSecret": "hush", "AllowedRedirectURIs": ["http://127.0.0.1:1/back"]}
    for name, kind, config in (("ci", "JWT", keys), ("sso", "OIDC", oidc)):
        nomad.put("/v1/acl/auth-method", {"Name": name, "Type": kind, "Config": config, **common})
        rule = {"AuthMethod": name, "BindType": "role", "BindName": "team"}
        nomad.put("/v1/acl/binding-rule", rule | {"Selector": "ops in list.roles"})
    for source in job_files().values():
        nomad.cli("job", "run", "-detach", lab.write("job.hcl", source))
    nomad.put("/v1/job/queue/dispatch", {})
    return nomad


def changes(diff, path=""):
    found = [path + f["Name"] for f in diff.get("Fields") or [] if f["Type"] != "None"]
    for part in ("Objects", "TaskGroups", "Tasks"):
        for child in diff.get(part) or []:
            found += changes(child, f"{path}{child['Name']}/")
    return found


@scenario(beyond_nomad=OURS, timeout=400)
def a_cluster_comes_over_from_nomad(lab):
    """`migrate` checks and copies a stock Nomad with ACLs, page by page, and may be repeated."""
    nomad = furnished_nomad(lab)
    caravan = secured(lab, VAULT, node=False)
    source = [f"-from={nomad.address}", f"-from-token={nomad.token}", "-per-page=2"]

    def migrate(command, *flags, status=0):
        done = caravan.cli("migrate", command, *source, *flags, status=None)
        lab.write(f"{command}{''.join(flags)[:12]}.out", done.stdout + done.stderr)
        equal(done.returncode, status, done.stdout[-1500:] + done.stderr)
        assert "hush" not in done.stdout + done.stderr
        return done.stdout + done.stderr

    def jobs():
        return {(j["Namespace"], j["ID"]): j for j in caravan.get("/v1/jobs?namespace=*")}

    report = migrate("check", status=2)
    assert "team-b/web-2: will run" in report and "default/hello: will run" in report
    assert re.search(r'default/vm: will not run.*\n.*driver "qemu"', report)
    assert re.search(r"default/csi: will not run.*\n.*CSI volumes", report)
    assert "has no field" not in report
    assert "management token" in migrate("check", "-from-token=", status=1)
    assert "not Caravan" in migrate("copy", f"-address={nomad.address}", status=1)
    assert "would be copied" in migrate("copy", "-dry-run")
    equal(jobs(), {})

    migrate("copy", "-namespace=team")  # as if it had been interrupted
    assert "not copied: the OIDC client secret" in migrate("copy")
    equal(set(jobs()), set(job_files()))
    assert all(job["Stop"] for job in jobs().values())
    for space in SPACES:
        equal(caravan.get(f"/v1/namespace/{space}")["Description"], f"for {space}")
        equal(caravan.get(f"/v1/var/app/2?namespace={space}")["Items"]["key"], f"hush {space} 2")
    for kind in ("policies", "roles", "auth-methods", "binding-rules"):
        equal(len(caravan.get(f"/v1/acl/{kind}")), len(nomad.get(f"/v1/acl/{kind}")), kind)
    settings = caravan.get("/v1/operator/scheduler/configuration")["SchedulerConfig"]
    equal(settings["SchedulerAlgorithm"], "spread")
    assert "0 copied, 0 replaced" in (again := migrate("copy")) and "0 kept" in again

    differences = {}
    for (space, name), text in job_files().items():
        kept = caravan.get(f"/v1/job/{name}/submission?version=0&namespace={space}")
        equal(kept["Source"], text, f"the source of {name}")
        body = {"Job": caravan.put("/v1/jobs/parse", {"JobHCL": text}), "Diff": True}
        plan = caravan.put(f"/v1/job/{name}/plan?namespace={space}", body)
        differences[name] = changes(plan["Diff"])
    equal({name: found for name, found in differences.items() if found != ["Stop"]}, {})

    caravan.cli("job", "start", "-detach", "web-0")
    stuck = nomad.get("/v1/job/web-0/deployment")["ID"]  # for lack of nodes, and blocks scaling
    nomad.put(f"/v1/deployment/fail/{stuck}", {"DeploymentID": stuck})
    nomad.put("/v1/job/web-0/scale", {"Count": 3, "Target": {"Group": "g"}})
    nomad.delete("/v1/job/web-1")
    assert "web-0: kept" in migrate("copy")
    migrate("copy", "-overwrite", "-start")
    equal(caravan.get("/v1/job/web-0")["TaskGroups"][0]["Count"], 3)
    assert caravan.get("/v1/job/web-0/submission?version=2")["Source"]
    stopped = {name for (space, name), job in jobs().items() if job["Stop"] and "every" not in name}
    equal(stopped, {"web-1", "csi", "vm"})


def run(*command, **options):
    done = subprocess.run([str(w) for w in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}: {done.stdout[-1500:]}{done.stderr[-1500:]}"
    return done.stdout


def hide_java(lab):
    """Leaves a PATH of links to the system's programs, but for those of a JDK."""
    folder = lab.dir / "path"
    folder.mkdir()
    for program in (*os.scandir("/usr/bin"), *os.scandir("/usr/sbin")):
        if "jvm" not in os.path.realpath(program) and not os.path.lexists(folder / program.name):
            (folder / program.name).symlink_to(program.path)
    os.environ["PATH"] = str(folder)
    os.environ.pop("JAVA_HOME", None)
    assert not shutil.which("java")
    return folder


def serves_hello(agent):
    def greeting():
        for each in agent.get("/v1/service/hello"):
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            return opener.open(f"http://{each['Address']}:{each['Port']}").read()

    assert until(greeting, "the example to answer", 120).startswith(b"Hello")


@scenario(beyond_nomad=OURS, timeout=900)
def the_packages_need_no_java(lab):
    """The archive runs the README's job; the .deb's files are replaced under running tasks."""
    archive, deb = run(ROOT / "scripts/package", lab.dir / "out").split()
    path = hide_java(lab)
    if os.path.isdir("/usr/lib/jvm"):
        run("mount", "-t", "tmpfs", "tmpfs", "/usr/lib/jvm")
    (home := lab.dir / "a folder").mkdir()
    run("tar", "-xf", archive, "--strip-components=1", "-C", home)
    (path / "nomad").symlink_to(home / "bin/caravan")
    lab.agent_binary = lab.cli_binary = "nomad"
    must_use_cache = {"CARAVAN_JAVA_OPTS": "-XX:AOTMode=on"}
    lab.cli("version", env=must_use_cache)
    lab.cli("agent", "-h", env=must_use_cache)

    agent = lab.agent("dev", "", "", "-dev", "-job", str(home / "examples/hello.nomad.hcl")).start()
    serves_hello(agent)
    assert "hello" in agent.cli("job", "status", "hello").stdout
    (node,) = agent.get("/v1/nodes")
    (allocation,) = agent.allocs("hello")
    script = '. "$0"; COMP_LINE=$1 COMP_POINT=${#1}; _caravan nomad; echo "${COMPREPLY[@]}"'
    for line, expected in (
        ("nomad job stop he", "hello"),
        ("nomad node status ", node["ID"]),
        (f"nomad alloc logs {allocation['ID'][:3]}", allocation["ID"]),
        ("nomad agent -dev-v", "-dev-vault"),
    ):
        offered = run("bash", "-c", script, home / "share/completions/caravan.bash", line)
        equal(offered.strip(), expected, line)
    agent.stop()
    os.utime(home / "lib/cli.jar")
    assert lab.cli("version").stdout.startswith("Caravan"), "a stale cache is done without"

    system = lab.dir / "system"
    equal(run("dpkg-deb", "--field", deb, "Package").strip(), "caravan")
    run("dpkg-deb", "--extract", deb, system)
    lab.agent_binary = lab.cli_binary = str(system / "usr/bin/caravan")
    lab.cli("version", env=must_use_cache)
    if shutil.which("systemd-analyze"):
        unit = (system / "usr/lib/systemd/system/caravan.service").read_text()
        moved = lab.write("caravan.service", unit.replace("=/usr/", f"={system}/usr/"))
        run("systemd-analyze", "verify", "--man=no", moved)
    starter = f"-config={system}/etc/caravan.d"
    raw_exec = 'plugin "raw_exec" {\n config {\n enabled = true\n }\n}\n'
    agent = lab.agent("unit", 'client { network_interface = "lo" }\n', raw_exec, starter).start()
    agent.wait_nodes(1)
    agent.run(task_job("ticks", "while echo $$; do sleep 0.2; done"))
    (before,) = agent.wait_allocs("ticks")
    shutil.rmtree(system)
    run("dpkg-deb", "--extract", deb, system)
    agent.stop(signal.SIGINT)
    agent.start().wait_nodes(1)
    agent.run(task_job("later", "true", kind="batch"))
    agent.wait_allocs("later", status="complete")
    (after,) = agent.wait_allocs("ticks")
    equal(after["ID"], before["ID"])
    equal(len(set(agent.cat(after["ID"], "alloc/logs/t.stdout.0").split())), 1, "processes")
    agent.delete("/v1/job/ticks")
    agent.wait_allocs("ticks", status="complete")


@scenario(beyond_nomad=OURS, timeout=900)
def a_fresh_clone_runs_the_example(lab):
    """A clone of the last commit builds and runs the README's job, with no JDK on the PATH."""
    clone = lab.dir / "clone"
    run("git", "clone", "-q", f"file://{ROOT}", clone)
    hide_java(lab)
    lab.agent_binary = str(clone / "caravan")
    run(lab.agent_binary, "version")
    example = str(clone / "examples/hello.nomad.hcl")
    serves_hello(lab.agent("dev", "", "", "-dev", "-job", example).start())
