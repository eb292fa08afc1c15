import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";

const CARAVAN = join(import.meta.dirname, "../../../../../caravan");
const PATIENCE = { timeout: 90_000 };

/** Below the kernel's own ports and tasks' dynamic ones, so that nothing takes it before the agent does. */
export async function freePort(): Promise<number> {
  const port = 10_000 + Math.floor(Math.random() * 9000);
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
    await once(server.close(), "close");
    return port;
  } catch {
    return freePort();
  }
}

/** A real `caravan agent -dev`, with ACLs on. */
export class Agent {
  readonly folder = mkdtempSync(join(tmpdir(), "caravan-ui-"));
  readonly #processes: ChildProcess[] = [];
  address = "";
  rpcPort = 0;
  token = "";

  async start() {
    const http = await freePort();
    this.rpcPort = await freePort();
    this.address = `http://127.0.0.1:${http}`;
    const config = join(this.folder, "agent.hcl");
    writeFileSync(
      config,
      `name = "oasis"
      ports { http = ${http}  rpc = ${this.rpcPort}  serf = 0 }
      acl { enabled = true }
      consul { enabled = false }
      limits { rpc_max_conns_per_client = 0 }
      ui { label { text = "Test cluster" } }
      client {
        cpu_total_compute = 8000
        memory_total_mb   = 8192
        options           = { "driver.allowlist" = "raw_exec" }
      }`,
    );
    this.spawn("agent", "-dev", `-config=${config}`);
    await expect(async () => {
      this.token = (await this.call("PUT", "/v1/acl/bootstrap")).SecretID;
    }).toPass(PATIENCE);
    await expect.poll(async () => (await this.call("GET", "/v1/nodes"))[0]?.Status, PATIENCE).toBe("ready");
  }

  spawn(...words: string[]): ChildProcess {
    const log = openSync(join(this.folder, `${words[0]}.log`), "a");
    const env = { ...process.env, CARAVAN_JAVA_OPTS: `-Xmx768m ${process.env.CARAVAN_JAVA_OPTS ?? ""}` };
    const child = spawn(CARAVAN, words, { env, stdio: ["ignore", log, log] });
    this.#processes.push(child);
    return child;
  }

  async call(method: string, path: string, body?: object) {
    const response = await fetch(this.address + path, {
      method,
      body: JSON.stringify(body),
      headers: { "X-Nomad-Token": this.token },
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text ? JSON.parse(text) : null;
  }

  async run(hcl: string, variables = "") {
    const Job = await this.call("PUT", "/v1/jobs/parse", { JobHCL: hcl, Variables: variables });
    await this.call("PUT", "/v1/jobs", { Job, Submission: { Source: hcl, Format: "hcl2", Variables: variables } });
  }

  /** Waits for one, and gives its ID. */
  async allocation(job: string, status = "running"): Promise<string> {
    let found: { ID: string } | undefined;
    await expect(async () => {
      const all = await this.call("GET", `/v1/job/${encodeURIComponent(job)}/allocations`);
      found = all.find((each: { ClientStatus: string }) => each.ClientStatus === status);
      expect(found).toBeDefined();
    }).toPass(PATIENCE);
    return found?.ID ?? "";
  }

  async tokenWith(name: string, Rules: string): Promise<string> {
    await this.call("PUT", `/v1/acl/policy/${name}`, { Name: name, Rules });
    return (await this.call("PUT", "/v1/acl/token", { Name: name, Type: "client", Policies: [name] })).SecretID;
  }

  async stop() {
    for (const child of this.#processes.reverse()) {
      if (child.kill()) await once(child, "exit");
    }
    rmSync(this.folder, { recursive: true, force: true });
  }
}

interface Parts {
  type?: string;
  script?: string;
  memory?: number;
  job?: string;
  group?: string;
  task?: string;
}

/** A job with group "g" and task "t", which runs a shell script. */
export function job(
  id: string,
  { type = "service", script = "exec sleep 600", memory = 16, job = "", group = "", task = "" }: Parts = {},
) {
  return `job ${JSON.stringify(id)} {
  type = "${type}"
  ${job}
  group "g" {
    ${group}
    task "t" {
      driver = "raw_exec"
      config {
        command = "/bin/sh"
        args    = ["-c", ${JSON.stringify(script)}]
      }
      resources {
        cpu    = 20
        memory = ${memory}
      }
      ${task}
    }
  }
}
`;
}
