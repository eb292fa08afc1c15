import { path, put, withQuery } from "../api/http";
import { useLive } from "../api/live";
import { useMay } from "../api/rights";
import { Action } from "../kit/Action";
import { hostPort, short } from "../kit/format";
import { Awaited } from "../kit/Loaded";
import { Tags, Time } from "../kit/marks";
import { Facts, Page, Tabs } from "../kit/Page";
import { links } from "../shell/links";
import { navigate, useParams } from "../shell/router";
import { AllocationStatus } from "./AllocationList";
import { type Allocation, isLive, tasksOf } from "./allocation";
import { Checks } from "./Checks";
import { Console } from "./Console";
import { Files } from "./Files";
import { Logs } from "./Logs";
import { TaskCard } from "./TaskCard";
import { useUsage } from "./usage";

const TABS = ["logs", "fs", "exec"];

export function AllocationPage({ id, rest }: { id: string; rest: string[] }) {
  const live = useLive<Allocation>(withQuery(path`/v1/allocation/${id}`, { namespace: "*" }));
  const [params] = useParams();
  const rights = useMay();
  const allocation = live.data;
  if (!allocation) return <Awaited title={`Allocation ${short(id)}`} live={live} />;

  // Nomad's addresses put the task before the tab.
  const namesTask = rest[0] !== undefined && !TABS.includes(rest[0]);
  const [tab, ...file] = namesTask ? rest.slice(1) : rest;
  const tasks = tasksOf(allocation);
  const task = tasks.find((each) => each.Name === (params.task ?? rest[0])) ?? tasks[0];
  const may = (...capabilities: string[]) => rights.in(allocation.Namespace, ...capabilities);
  const picker = tasks.length > 1 && (
    <select
      aria-label="Task"
      value={task?.Name}
      onChange={(event) =>
        navigate(withQuery(`${links.allocation(id)}/${tab}`, { task: event.currentTarget.value }), "replace")
      }
    >
      {tasks.map((each) => (
        <option key={each.Name}>{each.Name}</option>
      ))}
    </select>
  );
  return (
    <Page
      title={allocation.Name}
      trail={[
        ["Jobs", "/ui/jobs"],
        [allocation.JobID, links.job(allocation.JobID, allocation.Namespace)],
      ]}
      status={<AllocationStatus allocation={allocation} />}
      actions={isLive(allocation) && may("alloc-lifecycle") && <Controls allocation={allocation} />}
    >
      <Tabs
        base={links.allocation(id)}
        current={tab}
        tabs={[
          { name: "", title: "Overview", show: () => <Overview allocation={allocation} /> },
          {
            name: "logs",
            title: "Logs",
            offered: may("read-logs", "read-fs"),
            show: () => task && <Logs key={task.Name} id={id} task={task.Name} picker={picker} />,
          },
          {
            name: "fs",
            title: "Files",
            offered: may("read-fs"),
            show: () => <Files id={id} segments={namesTask ? [...rest.slice(0, 1), ...file] : file} />,
          },
          {
            name: "exec",
            title: "Terminal",
            offered: isLive(allocation) && may("alloc-exec"),
            show: () => task && <Console key={task.Name} allocation={allocation} task={task} picker={picker} />,
          },
        ]}
      />
    </Page>
  );
}

function Controls({ allocation: { ID, Name, Namespace } }: { allocation: Allocation }) {
  return (
    <>
      <Action
        label="Restart"
        question={`Restart ${Name}?`}
        done="Its tasks are restarting."
        run={() => put(path`/v1/client/allocation/${ID}/restart`)}
      >
        <p>Its running tasks will be stopped, and started again on the same node.</p>
      </Action>
      <Action
        label="Stop"
        tone="danger"
        question={`Stop ${Name}?`}
        done="It is stopping."
        run={() => put(withQuery(path`/v1/allocation/${ID}/stop`, { namespace: Namespace }))}
      >
        <p>The scheduler will place a new allocation in its stead.</p>
      </Action>
    </>
  );
}

function Overview({ allocation }: { allocation: Allocation }) {
  const running = allocation.ClientStatus === "running";
  const usage = useUsage(running ? allocation.ID : undefined);
  const ports = allocation.AllocatedResources.Shared.Ports ?? [];
  const other = (id: string) => id && <a href={links.allocation(id)}>{short(id)}</a>;
  const seesNodes = useMay().cluster("node-read");
  return (
    <>
      <Facts
        facts={{
          ID: <code>{allocation.ID}</code>,
          Node: seesNodes ? <a href={links.node(allocation.NodeID)}>{allocation.NodeName}</a> : allocation.NodeName,
          "Job version": allocation.Job.Version,
          Ports: ports.length > 0 && (
            <Tags tags={ports.map((port) => `${port.Label} ${hostPort(port.HostIP, port.Value)}`)} />
          ),
          Created: <Time at={allocation.CreateTime} />,
          Replaces: other(allocation.PreviousAllocation),
          "Replaced by": other(allocation.NextAllocation),
          "Stopped because": allocation.DesiredDescription,
        }}
      />
      {running && <Checks id={allocation.ID} />}
      {tasksOf(allocation).map((task) => (
        <TaskCard key={task.Name} allocation={allocation} task={task} usage={usage.get(task.Name)} />
      ))}
    </>
  );
}
