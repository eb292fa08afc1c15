import { withQuery } from "../api/http";
import type { AllocationStub, JobKey } from "../api/model";
import { useMay } from "../api/rights";
import { short } from "../kit/format";
import { Badge, Time } from "../kit/marks";
import { Filter, NamespaceFilter, Paged, Search } from "../kit/Paged";
import { Table } from "../kit/Table";
import { links } from "../shell/links";
import { useParams } from "../shell/router";
import { isLive, statusOf } from "./allocation";

interface Props {
  job?: JobKey;
  node?: string;
  /** Shorter pages, and no filters. */
  brief?: boolean;
}

export function AllocationList({ job, node, brief }: Props) {
  const [{ q, status, namespace }] = useParams();
  const seesNodes = useMay().cluster("node-read");
  const url = withQuery("/v1/internal/ui/allocations", {
    q,
    status,
    node,
    job: job?.ID,
    namespace: job?.Namespace ?? namespace ?? "*",
  });
  return (
    <div class="stack">
      {!brief && (
        <div class="row">
          <Search label="Search allocations" />
          {!job && <NamespaceFilter />}
          <Filter name="status" options={["pending", "running", "complete", "failed", "lost", "unknown"]} />
        </div>
      )}
      <Paged<AllocationStub> url={url} size={brief ? 10 : 50}>
        {(allocations) => (
          <Table
            label="Allocations"
            rows={allocations}
            rowKey={(each) => each.ID}
            columns={{
              ID: (each) => (
                <a href={links.allocation(each.ID)}>
                  <code>{short(each.ID)}</code>
                </a>
              ),
              Job: !job && ((each) => <a href={links.job(each.JobID, each.Namespace)}>{each.JobID}</a>),
              Group: (each) => `${each.TaskGroup}${/\[\d+\]$/.exec(each.Name)?.[0] ?? ""}`,
              Version: (each) => each.JobVersion,
              Status: (each) => <AllocationStatus allocation={each} />,
              Node:
                !node &&
                ((each) => (seesNodes ? <a href={links.node(each.NodeID)}>{each.NodeName}</a> : each.NodeName)),
              Restarts: (each) => Object.values(each.TaskStates ?? {}).reduce((sum, task) => sum + task.Restarts, 0),
              Created: (each) => <Time at={each.CreateTime} />,
            }}
            empty={q || status ? "No allocation matches." : "There are no allocations."}
          />
        )}
      </Paged>
    </div>
  );
}

export function AllocationStatus({ allocation }: { allocation: AllocationStub }) {
  const deployment = isLive(allocation) ? allocation.DeploymentStatus : null;
  return (
    <span class="tags">
      <Badge status={statusOf(allocation)} />
      {deployment?.Canary && <Badge status="canary" />}
      {deployment?.Healthy === false && <Badge status="unhealthy" />}
    </span>
  );
}
