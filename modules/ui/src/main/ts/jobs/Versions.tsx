import { put } from "../api/http";
import { useLive } from "../api/live";
import type { Diff, Job } from "../api/model";
import { useMay } from "../api/rights";
import { Action } from "../kit/Action";
import { Loaded } from "../kit/Loaded";
import { Badge, Tags, Time } from "../kit/marks";
import { Card } from "../kit/Page";
import { DiffView } from "./DiffView";
import { jobUrl } from "./urls";

/** It is refused if the job has changed since the user saw it. */
export function revert(job: Job, version: number): Promise<unknown> {
  return put(jobUrl(job, "/revert"), { JobID: job.ID, JobVersion: version, EnforcePriorVersion: job.Version });
}

export function Versions({ job }: { job: Job }) {
  const mayRevert = useMay().in(job.Namespace, "submit-job", "revert-job");
  return (
    <Loaded live={useLive<{ Versions: Job[]; Diffs: Diff[] | null }>(jobUrl(job, "/versions", { diffs: true }))}>
      {({ Versions, Diffs }) =>
        Versions.map(({ Version, Stable, Stop, VersionTag, SubmitTime }, index) => {
          const diff = Diffs?.[index];
          const actions = (
            <>
              {VersionTag && <Tags tags={[VersionTag.Name]} />}
              {Version === job.Version && <Badge status="current" />}
              {Stop ? <Badge status="stopped" /> : Stable && <Badge status="stable" />}
              <Time at={SubmitTime} />
              {mayRevert && Version !== job.Version && (
                <Action
                  label="Revert"
                  question={`Go back to version ${Version}?`}
                  done="It is being reverted."
                  run={() => revert(job, Version)}
                />
              )}
            </>
          );
          return (
            <Card key={Version} title={`Version ${Version}`} actions={actions}>
              {diff ? <DiffView diff={diff} /> : <small>The oldest version that is kept.</small>}
            </Card>
          );
        })
      }
    </Loaded>
  );
}
