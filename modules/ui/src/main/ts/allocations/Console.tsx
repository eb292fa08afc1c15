import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { path, withQuery } from "../api/http";
import type { Task } from "../api/model";
import { useMay } from "../api/rights";
import { jobUrl } from "../jobs/urls";
import { Empty, onDemand } from "../kit/Loaded";
import type { Allocation } from "./allocation";

const Terminal = onDemand(async () => (await import("./Terminal")).Terminal);

const ISOLATING_DRIVERS = ["docker", "exec", "java"];

/** Splits a command as a shell would, as far as quotes go. */
function words(command: string): string[] {
  return [...command.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(
    ([, double, single, bare]) => double ?? single ?? bare ?? "",
  );
}

export function Console({
  allocation,
  task,
  picker,
}: {
  allocation: Allocation;
  task: Task;
  picker: ComponentChildren;
}) {
  const [session, setSession] = useState<{ url: string; number: number }>();
  const [command, setCommand] = useState("/bin/sh");
  const allowed = useMay().in(
    allocation.Namespace,
    ISOLATING_DRIVERS.includes(task.Driver) ? "alloc-exec" : "alloc-node-exec",
  );
  const begin = (url: string) =>
    setSession({
      url: withQuery(url, { task: task.Name, tty: true, ws_handshake: true }),
      number: (session?.number ?? 0) + 1,
    });
  if (!allowed) {
    return (
      <>
        {picker && <div class="row">{picker}</div>}
        <Empty>This task is not isolated from its node, so a terminal needs the capability alloc-node-exec.</Empty>
      </>
    );
  }
  return (
    <>
      <form
        class="row"
        onSubmit={(event) => {
          event.preventDefault();
          begin(
            withQuery(path`/v1/client/allocation/${allocation.ID}/exec`, { command: JSON.stringify(words(command)) }),
          );
        }}
      >
        {picker}
        <input
          aria-label="Command"
          class="mono"
          required
          value={command}
          onInput={(event) => setCommand(event.currentTarget.value)}
        />
        <button type="submit" class="primary">
          Connect
        </button>
        {task.Actions?.map(({ Name }) => (
          <button
            key={Name}
            type="button"
            onClick={() =>
              begin(
                jobUrl(allocation.Job, "/action", {
                  action: Name,
                  allocID: allocation.ID,
                  group: allocation.TaskGroup,
                }),
              )
            }
          >
            Run {Name}
          </button>
        ))}
      </form>
      {session ? (
        <Terminal key={session.number} url={session.url} />
      ) : (
        <Empty>Run a command in {task.Name}, or one of its actions.</Empty>
      )}
    </>
  );
}
