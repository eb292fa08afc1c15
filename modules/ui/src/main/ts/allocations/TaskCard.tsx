import { path, put, withQuery } from "../api/http";
import type { Task } from "../api/model";
import { useMay } from "../api/rights";
import { Action, Field } from "../kit/Action";
import { bytes, count, mebibytes, megahertz } from "../kit/format";
import { onDemand } from "../kit/Loaded";
import { Badge, Time } from "../kit/marks";
import { Card } from "../kit/Page";
import { Table } from "../kit/Table";
import { links } from "../shell/links";
import type { Allocation } from "./allocation";
import type { Sample } from "./usage";

const Chart = onDemand(async () => (await import("./Chart")).Chart);

const SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM", "SIGKILL", "SIGUSR1", "SIGUSR2", "SIGQUIT", "SIGSTOP", "SIGCONT"];

export function TaskCard({ allocation, task, usage }: { allocation: Allocation; task: Task; usage?: Sample[] }) {
  const may = useMay();
  const state = allocation.TaskStates?.[task.Name];
  const running = state?.State === "running";
  const tell = (verb: string, body: object) => put(path`/v1/client/allocation/${allocation.ID}/${verb}`, body);
  const actions = (
    <>
      <small>
        {task.Driver}, {count(state?.Restarts ?? 0, "restart")}
      </small>
      <Badge status={state?.Failed ? "failed" : state?.State === "dead" ? "ended" : (state?.State ?? "pending")} />
      {may.in(allocation.Namespace, "read-logs", "read-fs") && (
        <a class="button" href={withQuery(`${links.allocation(allocation.ID)}/logs`, { task: task.Name })}>
          Logs
        </a>
      )}
      {running && may.in(allocation.Namespace, "alloc-lifecycle") && (
        <>
          <Action
            label="Signal"
            question={`Signal ${task.Name}`}
            done="The signal was sent."
            run={(form) => tell("signal", { Task: task.Name, Signal: form.text("signal") })}
          >
            <Field label="Signal to send">
              <select name="signal">
                {SIGNALS.map((signal) => (
                  <option key={signal}>{signal}</option>
                ))}
              </select>
            </Field>
          </Action>
          <Action
            label="Restart"
            question={`Restart ${task.Name}?`}
            done="It is restarting."
            run={() => tell("restart", { TaskName: task.Name })}
          />
        </>
      )}
    </>
  );
  return (
    <Card title={`Task ${task.Name}`} actions={actions}>
      {running && usage && (
        <div class="charts">
          <Chart
            title="CPU"
            samples={usage}
            value="megahertz"
            format={megahertz}
            reserved={megahertz(task.Resources.CPU)}
          />
          <Chart
            title="Memory"
            samples={usage}
            value="bytes"
            format={bytes}
            reserved={mebibytes(task.Resources.MemoryMB)}
          />
        </div>
      )}
      <Table
        label={`Events of ${task.Name}`}
        rows={state?.Events?.toReversed() ?? []}
        rowKey={(_, index) => index}
        columns={{
          When: (event) => <Time at={event.Time} />,
          Event: (event) => event.Type,
          Detail: (event) => <span class="wrap">{event.DisplayMessage}</span>,
        }}
        empty="Its node has reported nothing yet."
      />
    </Card>
  );
}
