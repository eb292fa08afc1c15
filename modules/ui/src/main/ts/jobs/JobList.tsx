import { withQuery } from "../api/http";
import type { Counts, JobCard, JobKey } from "../api/model";
import { useMay } from "../api/rights";
import { number } from "../kit/format";
import { Badge, Bar, Time } from "../kit/marks";
import { Page } from "../kit/Page";
import { Filter, NamespaceFilter, Paged, Search } from "../kit/Paged";
import { Table } from "../kit/Table";
import { RunJobLink } from "../overview/OverviewPage";
import { links } from "../shell/links";
import { useParams } from "../shell/router";

const KINDS = ["service", "batch", "system", "sysbatch", "periodic", "parameterized"];
const STATUSES = [
  "failing",
  "blocked",
  "degraded",
  "deploying",
  "starting",
  "running",
  "waiting",
  "queued",
  "complete",
  "stopped",
];

export function JobsPage() {
  return (
    <Page title="Jobs" actions={useMay().in("*", "submit-job", "register-job") && <RunJobLink />}>
      <JobList />
    </Page>
  );
}

/** With a parent, the jobs that it launched, newest first. */
export function JobList({ parent }: { parent?: JobKey }) {
  const [{ q, type, status, namespace }] = useParams();
  const url = withQuery("/v1/internal/ui/jobs", {
    q,
    type,
    status,
    namespace: parent?.Namespace ?? namespace ?? "*",
    parent: parent?.ID,
  });
  const none = parent ? "It has launched nothing yet." : "There are no jobs yet.";
  return (
    <div class="stack">
      <div class="row">
        <Search label="Search jobs" />
        {!parent && <NamespaceFilter />}
        {!parent && <Filter name="type" options={KINDS} />}
        <Filter name="status" options={STATUSES} />
      </div>
      <Paged<JobCard> url={url}>
        {(jobs) => <JobTable jobs={jobs} empty={q || type || status ? "No job matches." : none} />}
      </Paged>
    </div>
  );
}

export function JobTable({ jobs, empty }: { jobs: JobCard[]; empty?: string }) {
  return (
    <Table
      label="Jobs"
      rows={jobs}
      rowKey={(job) => `${job.Namespace} ${job.ID}`}
      columns={{
        Job: (job) => <a href={links.job(job.ID, job.Namespace)}>{job.ID}</a>,
        Status: (job) => <Badge status={job.Health} />,
        Namespace: useMay().namespaces.length > 1 && ((job) => job.Namespace),
        Type: (job) => job.Kind,
        Allocations: (job) =>
          job.Health === "waiting" ? (
            <Launched {...job.Children} />
          ) : (
            <AllocationBar counts={job.Counts} desired={job.Desired} />
          ),
        Submitted: (job) => <Time at={job.SubmitTime} />,
      }}
      empty={empty}
    />
  );
}

function Launched({ Pending, Running, Dead }: JobCard["Children"]) {
  return <small>{`${number(Pending + Running)} active, ${number(Dead)} ended`}</small>;
}

/** Failures that have been replaced are history, so they fill only what is still missing. */
export function AllocationBar({ counts, desired }: { counts: Counts; desired: number }) {
  const live = counts.Running + counts.Starting + counts.Unknown + counts.Queued;
  const complete = Math.min(counts.Complete, Math.max(0, desired - live));
  const failed = Math.min(counts.Failed + counts.Lost, Math.max(0, desired - live - complete));
  const note =
    counts.Running === 0 && complete > 0 ? `${number(complete)} complete` : `${number(counts.Running)} running`;
  return (
    <span class="meter">
      <Bar
        whole={desired}
        parts={[
          ["running", counts.Running, "good"],
          ["complete", complete, "quiet"],
          ["starting", counts.Starting, "busy"],
          ["unknown", counts.Unknown, "warn"],
          ["not placed", counts.Queued, "warn"],
          ["failed", failed, "bad"],
        ]}
      />
      <small>{desired > 0 ? `${note}${counts.Running > desired ? ", wants" : " of"} ${number(desired)}` : note}</small>
    </span>
  );
}
