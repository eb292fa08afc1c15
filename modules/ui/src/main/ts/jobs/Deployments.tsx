import { get, path, put, withQuery } from "../api/http";
import { useLive } from "../api/live";
import type { Deployment, DeploymentGroup, Job } from "../api/model";
import { useMay } from "../api/rights";
import { Action } from "../kit/Action";
import { entries, short } from "../kit/format";
import { Loaded } from "../kit/Loaded";
import { Badge, Bar, Time } from "../kit/marks";
import { Card } from "../kit/Page";
import { Table } from "../kit/Table";
import { jobUrl } from "./urls";
import { revert } from "./Versions";

export function isUnderWay(deployment: Deployment): boolean {
  return deployment.Status === "running" || deployment.Status === "paused";
}

function awaitsPromotion(group: DeploymentGroup): boolean {
  return group.DesiredCanaries > 0 && !group.Promoted;
}

export function DeploymentProgress({ groups }: { groups: DeploymentGroup[] }) {
  const sum = (field: "DesiredTotal" | "PlacedAllocs" | "HealthyAllocs" | "UnhealthyAllocs") =>
    groups.reduce((total, group) => total + group[field], 0);
  return (
    <span class="meter">
      <Bar
        whole={sum("DesiredTotal")}
        parts={[
          ["healthy", sum("HealthyAllocs"), "good"],
          ["starting", sum("PlacedAllocs") - sum("HealthyAllocs") - sum("UnhealthyAllocs"), "busy"],
          ["unhealthy", sum("UnhealthyAllocs"), "bad"],
        ]}
      />
      <small>
        {sum("HealthyAllocs")} healthy of {sum("DesiredTotal")}
      </small>
    </span>
  );
}

export function DeploymentCard({ job, deployment }: { job: Job; deployment: Deployment }) {
  return (
    <Card
      title={`Deployment of version ${deployment.JobVersion}`}
      actions={<Controls job={job} deployment={deployment} />}
    >
      <p class="row">
        <Badge status={deployment.Status === "running" ? "deploying" : deployment.Status} />{" "}
        {deployment.StatusDescription}
      </p>
      <Table
        label="Groups being deployed"
        rows={entries(deployment.TaskGroups)}
        rowKey={([name]) => name}
        columns={{
          Group: ([name]) => name,
          Progress: ([, group]) => <DeploymentProgress groups={[group]} />,
          Canaries: ([, group]) =>
            group.DesiredCanaries === 0
              ? "none"
              : `${group.DesiredCanaries}, ${group.Promoted ? "promoted" : "not promoted"}`,
          Unhealthy: ([, group]) => group.UnhealthyAllocs,
          "If it fails": ([, group]) => (group.AutoRevert ? "reverts" : "stays"),
        }}
        empty="None."
      />
    </Card>
  );
}

function Controls({ job, deployment }: { job: Job; deployment: Deployment }) {
  const rights = useMay();
  const may = (capability: string) => rights.in(job.Namespace, "submit-job", capability);
  const tell = (verb: string, body: object = {}) =>
    put(withQuery(path`/v1/deployment/${verb}/${deployment.ID}`, { namespace: job.Namespace }), {
      DeploymentID: deployment.ID,
      ...body,
    });
  if (!isUnderWay(deployment)) {
    return deployment.JobVersion === job.Version && may("revert-job") ? (
      <Action
        key="revert"
        label="Revert"
        question="Go back to the last stable version?"
        done="It is being reverted."
        run={() => revertToStable(job)}
      />
    ) : null;
  }
  const paused = deployment.Status === "paused";
  return (
    <>
      {Object.values(deployment.TaskGroups).some(awaitsPromotion) && may("promote-deployment") && (
        <Action
          label="Promote"
          tone="primary"
          done="The canaries are promoted."
          run={() => tell("promote", { All: true })}
        />
      )}
      {may("pause-deployment") && (
        <Action label={paused ? "Resume" : "Pause"} run={() => tell("pause", { Pause: !paused })} />
      )}
      {may("fail-deployment") && (
        <Action
          label="Fail"
          tone="danger"
          question="Fail this deployment?"
          done="The deployment has been failed."
          run={() => tell("fail")}
        >
          <p>No more allocations will be replaced. Groups with auto_revert go back to the last stable version.</p>
        </Action>
      )}
    </>
  );
}

async function revertToStable(job: Job): Promise<unknown> {
  const { Versions } = await get<{ Versions: Job[] }>(jobUrl(job, "/versions"));
  const stable = Versions.find((version) => version.Stable && !version.Stop && version.Version !== job.Version);
  if (!stable) throw new Error("No earlier version is stable. Pick one under Versions.");
  return revert(job, stable.Version);
}

export function Deployments({ job }: { job: Job }) {
  return (
    <Loaded live={useLive<Deployment[]>(jobUrl(job, "/deployments"))}>
      {(deployments) => (
        <Table
          label="Deployments"
          rows={deployments.toSorted((a, b) => b.CreateTime - a.CreateTime)}
          rowKey={(deployment) => deployment.ID}
          columns={{
            ID: (deployment) => <code>{short(deployment.ID)}</code>,
            Version: (deployment) => deployment.JobVersion,
            Status: (deployment) => (
              <Badge status={deployment.Status === "running" ? "deploying" : deployment.Status} />
            ),
            Progress: (deployment) => <DeploymentProgress groups={Object.values(deployment.TaskGroups)} />,
            Description: (deployment) => deployment.StatusDescription,
            Began: (deployment) => <Time at={deployment.CreateTime} />,
          }}
          empty="It has had no deployment."
        />
      )}
    </Loaded>
  );
}
