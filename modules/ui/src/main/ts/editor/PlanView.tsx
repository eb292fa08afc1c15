import type { JobKey } from "../api/model";
import { DiffView } from "../jobs/DiffView";
import { WhyNotPlaced } from "../jobs/WhyNotPlaced";
import { count, entries, number } from "../kit/format";
import { Time } from "../kit/marks";
import type { Plan } from "./job-file";

const UPDATES: Partial<Record<string, string>> = {
  create: "started",
  destroy: "stopped",
  migrate: "moved",
  canary: "started as canaries",
  ignore: "left alone",
  "in-place update": "updated in place",
  "create/destroy update": "replaced",
};

export function PlanView({ job, plan }: { job: JobKey; plan: Plan }) {
  const preempted = plan.Annotations?.PreemptedAllocs ?? [];
  return (
    <>
      <p>
        {plan.JobModifyIndex === 0 ? "Creates" : "Updates"} <strong>{job.ID}</strong> in namespace {job.Namespace}.
      </p>
      <ul>
        {plan.Diff.TaskGroups?.map((group) => (
          <li key={group.Name}>
            <strong>{group.Name}</strong>:{" "}
            {entries(group.Updates)
              .map(([kind, amount]) => `${number(amount)} ${UPDATES[kind] ?? kind}`)
              .join(", ") || "no allocation changes"}
          </li>
        ))}
      </ul>
      <WhyNotPlaced failures={plan.FailedTGAllocs} planned />
      {preempted.length > 0 && (
        <p class="notice warn">
          It would evict {count(preempted.length, "allocation")} of:{" "}
          {[...new Set(preempted.map((each) => each.JobID))].join(", ")}
        </p>
      )}
      {Date.parse(plan.NextPeriodicLaunch ?? "") > 0 && (
        <p>
          Next launch: <Time at={plan.NextPeriodicLaunch} />
        </p>
      )}
      <DiffView diff={plan.Diff} />
    </>
  );
}
