import { useLive } from "../api/live";
import type { Job } from "../api/model";
import { number } from "../kit/format";
import { Loaded } from "../kit/Loaded";
import { Badge, Time } from "../kit/marks";
import { Card, Facts } from "../kit/Page";
import { Table } from "../kit/Table";
import { links } from "../shell/links";
import { jobUrl } from "./urls";

interface Outcome {
  JobID: string;
  Status: string;
  Description: string;
  QueuePosition?: number;
  Queued?: number;
  SubmitTime: number;
}

const SHOWN_RUNS = 30;

/** The queue of a job with max_running, or a queued child's place in it. */
export function Queue({ job }: { job: Job }) {
  const limit = job.ParameterizedJob?.MaxRunning;
  const { data: outcome } = useLive<Outcome>(limit ? jobUrl(job, "/outcome") : undefined);
  if (!limit || !outcome || (job.Dispatched && !outcome.QueuePosition)) return null;
  return (
    <Card title="Queue">
      <Facts
        facts={
          job.Dispatched
            ? { Position: number(outcome.QueuePosition ?? 0) }
            : { "Running at most": number(limit), Queued: number(outcome.Queued ?? 0) }
        }
      />
    </Card>
  );
}

/** The outcomes that a job with keep_runs remembers. */
export function Runs({ job }: { job: Job }) {
  const kept = (job.ParameterizedJob && !job.Dispatched ? job.ParameterizedJob : job.Periodic)?.KeepRuns;
  const live = useLive<Outcome[]>(kept ? jobUrl(job, "/runs", { limit: Math.min(kept, SHOWN_RUNS) }) : undefined);
  if (!kept) return null;
  return (
    <Card title="Latest runs">
      <Loaded live={live}>
        {(runs) => (
          <Table
            label="Latest runs"
            rows={runs}
            rowKey={(run) => run.JobID}
            columns={{
              Job: (run) => <a href={links.job(run.JobID, job.Namespace)}>{run.JobID}</a>,
              Outcome: (run) => <Badge status={run.Status} />,
              Details: (run) => run.Description,
              Submitted: (run) => <Time at={run.SubmitTime} />,
            }}
            empty="Nothing has run yet."
          />
        )}
      </Loaded>
    </Card>
  );
}
