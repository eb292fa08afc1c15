import { ApiError } from "../api/http";
import { useLive } from "../api/live";
import type { Deployment, JobCard, NodeCard, Page as Rows, Usage } from "../api/model";
import { useMay } from "../api/rights";
import { DeploymentProgress } from "../jobs/Deployments";
import { JobTable } from "../jobs/JobList";
import { count, mebibytes, megahertz, number } from "../kit/format";
import { Empty, Failure, Loaded } from "../kit/Loaded";
import { Meter } from "../kit/marks";
import { Card, Page } from "../kit/Page";
import { Table } from "../kit/Table";
import { NodeTable } from "../nodes/NodesPage";
import { links } from "../shell/links";

interface Overview {
  Jobs: Partial<Record<string, number>>;
  Allocations: number;
  TroubledJobs: Rows<JobCard>;
  Deployments: Rows<Deployment>;
  /** Null unless the token may read nodes. */
  Fleet: { Nodes: Partial<Record<string, number>>; Usage: Usage; Troubled: Rows<NodeCard> } | null;
}

export function OverviewPage() {
  const may = useMay();
  const live = useLive<Overview>("/v1/internal/ui/overview?namespace=*");
  const seesNothing = !may.in("*", "list-jobs") && !may.cluster("node-read");
  return (
    <Page title="Overview" actions={may.in("*", "submit-job", "register-job") && <RunJobLink />}>
      {seesNothing ? (
        <Failure error={new ApiError(403, "")} />
      ) : (
        <Loaded live={live}>{(overview) => <Summary {...overview} />}</Loaded>
      )}
    </Page>
  );
}

export function RunJobLink() {
  return (
    <a class="button primary" href="/ui/jobs/run">
      Run a job
    </a>
  );
}

function sum(counts: Partial<Record<string, number>>): number {
  return Object.values(counts).reduce((total: number, value) => total + (value ?? 0), 0);
}

function Summary({ Jobs, Allocations, TroubledJobs, Deployments, Fleet }: Overview) {
  const troubledNodes = Fleet?.Troubled.Total ?? 0;
  return (
    <div class="stack">
      <div class="tiles">
        <Tile href="/ui/jobs" title="Jobs" value={sum(Jobs)} note={count(Allocations, "allocation")} />
        <Tile href="/ui/jobs?status=failing" title="Failing" value={Jobs.failing ?? 0} note="jobs" alarm="bad" />
        <Tile
          href="/ui/jobs?status=blocked"
          title="Blocked"
          value={Jobs.blocked ?? 0}
          note="jobs with no room"
          alarm="warn"
        />
        {Fleet && (
          <Tile
            href="/ui/clients?status=down"
            title="Nodes down"
            value={Fleet.Nodes.down ?? 0}
            note={`of ${number(sum(Fleet.Nodes))}`}
            alarm="bad"
          />
        )}
        {Fleet && (
          <Fullness title="CPU reserved" used={Fleet.Usage.CpuUsed} total={Fleet.Usage.CpuTotal} format={megahertz} />
        )}
        {Fleet && (
          <Fullness
            title="Memory reserved"
            used={Fleet.Usage.MemoryUsed}
            total={Fleet.Usage.MemoryTotal}
            format={mebibytes}
          />
        )}
      </div>
      {TroubledJobs.Total + troubledNodes === 0 && (
        <p class="notice good">{sum(Jobs) === 0 ? "There are no jobs yet." : "Nothing needs attention."}</p>
      )}
      {TroubledJobs.Total > 0 && (
        <Card title="Jobs that need attention" actions={<More rows={TroubledJobs} />}>
          <JobTable jobs={TroubledJobs.Rows} />
        </Card>
      )}
      <Card title="Deployments under way" actions={<More rows={Deployments} />}>
        <Table
          label="Deployments"
          rows={Deployments.Rows}
          rowKey={(deployment) => deployment.ID}
          columns={{
            Job: (deployment) => <a href={links.job(deployment.JobID, deployment.Namespace)}>{deployment.JobID}</a>,
            Version: (deployment) => deployment.JobVersion,
            Progress: (deployment) => <DeploymentProgress groups={Object.values(deployment.TaskGroups)} />,
            State: (deployment) => deployment.StatusDescription,
          }}
          empty="None."
        />
      </Card>
      {Fleet && troubledNodes > 0 && (
        <Card title="Nodes that need attention" actions={<More rows={Fleet.Troubled} />}>
          <NodeTable nodes={Fleet.Troubled.Rows} />
        </Card>
      )}
      {Fleet && sum(Fleet.Nodes) === 0 && <Empty>No node has joined yet, so nothing can run.</Empty>}
    </div>
  );
}

function More({ rows }: { rows: Rows<unknown> }) {
  return rows.Total > rows.Rows.length ? <small>{`${rows.Rows.length} of ${number(rows.Total)}`}</small> : null;
}

function Tile({
  href,
  title,
  value,
  note,
  alarm,
}: {
  href: string;
  title: string;
  value: number;
  note: string;
  alarm?: "bad" | "warn";
}) {
  return (
    <a class={`tile ${value > 0 && alarm ? alarm : ""}`} href={href}>
      <span>{title}</span>
      <strong>{number(value)}</strong>
      <small>{note}</small>
    </a>
  );
}

function Fullness({ title, ...meter }: { title: string; used: number; total: number; format(value: number): string }) {
  return (
    <a class="tile" href="/ui/topology">
      <span>{title}</span>
      <strong>{meter.total > 0 ? Math.round((100 * meter.used) / meter.total) : 0}%</strong>
      <Meter {...meter} />
    </a>
  );
}
