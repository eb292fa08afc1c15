import { AllocationList } from "../allocations/AllocationList";
import { path, put, withQuery } from "../api/http";
import { useLive } from "../api/live";
import type { Counts, Deployment, Group, Job, JobCard, JobKey, PlacementFailures } from "../api/model";
import { useMay } from "../api/rights";
import { Definition } from "../editor/Definition";
import { Action, Field } from "../kit/Action";
import { duration, mebibytes, megahertz } from "../kit/format";
import { Awaited } from "../kit/Loaded";
import { Badge, Tags, Time } from "../kit/marks";
import { Card, Facts, Page, Tabs } from "../kit/Page";
import { Pairs, Table } from "../kit/Table";
import { Instances } from "../services/Services";
import { links } from "../shell/links";
import { DeploymentCard, Deployments, isUnderWay } from "./Deployments";
import { EvaluationList } from "./Evaluations";
import { JobActions } from "./JobActions";
import { AllocationBar, JobList } from "./JobList";
import { Queue, Runs } from "./Runs";
import { jobUrl } from "./urls";
import { Versions } from "./Versions";
import { Why } from "./Why";
import { WhyNotPlaced } from "./WhyNotPlaced";

interface Standing {
  Card: JobCard;
  Groups: Record<string, Counts>;
  Unplaced: PlacementFailures;
  Deployment: Deployment | null;
}

export function JobPage({ job: key, tab }: { job: JobKey; tab?: string }) {
  const live = useLive<Job>(jobUrl(key));
  const { data: standing, error } = useLive<Standing>(
    withQuery(path`/v1/internal/ui/job/${key.ID}`, { namespace: key.Namespace }),
  );
  const job = live.data;
  if (!job || !standing) return <Awaited title={key.ID} live={{ error: live.error ?? error }} />;
  const launches = standing.Card.Kind === "periodic" || standing.Card.Kind === "parameterized";
  const trail: [string, string][] = [["Jobs", "/ui/jobs"]];
  if (job.ParentID) trail.push([job.ParentID, links.job(job.ParentID, job.Namespace)]);
  return (
    <Page
      title={job.ID}
      trail={trail}
      status={<Badge status={standing.Card.Health} />}
      actions={<JobActions job={job} kind={standing.Card.Kind} />}
    >
      <Tabs
        base={links.job(job.ID, job.Namespace)}
        current={tab}
        tabs={[
          { name: "", title: "Overview", show: () => <Overview job={job} standing={standing} launches={launches} /> },
          { name: "allocations", title: "Allocations", offered: !launches, show: () => <AllocationList job={job} /> },
          {
            name: "deployments",
            title: "Deployments",
            offered: standing.Deployment !== null,
            show: () => <Deployments job={job} />,
          },
          { name: "versions", title: "Versions", show: () => <Versions job={job} /> },
          { name: "evaluations", title: "Evaluations", offered: !launches, show: () => <EvaluationList job={job} /> },
          {
            name: "services",
            title: "Services",
            offered: !launches,
            show: () => <Instances url={jobUrl(job, "/services")} />,
          },
          { name: "why", title: "Why not running", offered: !launches, show: () => <Why job={job} /> },
          { name: "definition", title: "Definition", show: () => <Definition job={job} /> },
        ]}
      />
    </Page>
  );
}

function Overview({ job, standing, launches }: { job: Job; standing: Standing; launches: boolean }) {
  const deployment = standing.Deployment;
  const schedule = job.Periodic && [...(job.Periodic.Specs ?? []), job.Periodic.Spec].filter(Boolean);
  return (
    <>
      <Facts
        facts={{
          Type: standing.Card.Kind,
          Namespace: job.Namespace,
          Version: job.Version,
          Priority: job.Priority,
          Datacenters: job.Datacenters.join(", "),
          "Node pool": job.NodePool,
          Placed: job.Gang && "all or nothing",
          After: job.After && <Prerequisites job={job} />,
          Schedule: schedule && <Tags tags={schedule} />,
          "Time zone": job.Periodic?.TimeZone,
          Submitted: <Time at={job.SubmitTime} />,
        }}
      />
      {job.StatusDescription && <p class="notice warn">Not started: {job.StatusDescription}.</p>}
      <WhyNotPlaced failures={standing.Unplaced} />
      {deployment && (isUnderWay(deployment) || deployment.Status === "failed") && (
        <DeploymentCard key={deployment.ID} job={job} deployment={deployment} />
      )}
      <Queue job={job} />
      <Runs job={job} />
      <Card title="Groups">
        <Groups job={job} counts={launches ? undefined : standing.Groups} />
      </Card>
      {launches ? (
        <Card title="Launched jobs">
          <JobList parent={job} />
        </Card>
      ) : (
        <Card title="Latest allocations">
          <AllocationList job={job} brief />
        </Card>
      )}
      {job.Meta && (
        <Card title="Meta">
          <Pairs label="Meta" pairs={job.Meta} />
        </Card>
      )}
    </>
  );
}

function Prerequisites({ job }: { job: Job }) {
  return (
    <span class="tags">
      {job.After?.map((other) => (
        <a key={other.Job} href={links.job(other.Job, job.Namespace)}>
          {other.Job} is {other.Status}
        </a>
      ))}
    </span>
  );
}

function Groups({ job, counts }: { job: Job; counts?: Record<string, Counts> }) {
  const onEveryNode = job.Type.startsWith("sys");
  const scalable =
    useMay().in(job.Namespace, "submit-job", "scale-job") && counts !== undefined && !onEveryNode && !job.Stop;
  const total = (group: Group, resource: "CPU" | "MemoryMB") =>
    group.Tasks.reduce((sum, task) => sum + task.Resources[resource], 0);
  return (
    <Table
      label="Groups"
      rows={job.TaskGroups}
      rowKey={(group) => group.Name}
      columns={{
        Group: (group) => <strong>{group.Name}</strong>,
        Tasks: (group) => <Tags tags={group.Tasks.map((task) => `${task.Name} (${task.Driver})`)} />,
        "Each reserves": (group) => `${megahertz(total(group, "CPU"))}, ${mebibytes(total(group, "MemoryMB"))}`,
        "Time limit":
          job.TaskGroups.some((group) => group.MaxRunDuration) &&
          ((group) => group.MaxRunDuration && duration(group.MaxRunDuration)),
        Allocations:
          counts !== undefined &&
          ((group) => {
            const own = counts[group.Name];
            return own && <AllocationBar counts={own} desired={onEveryNode || job.Stop ? 0 : group.Count} />;
          }),
        Actions: scalable && ((group) => <Scale job={job} group={group} />),
      }}
      empty="None."
    />
  );
}

function Scale({ job, group }: { job: Job; group: Group }) {
  return (
    <Action
      label="Scale"
      question={`Scale ${group.Name}`}
      done={`${group.Name} is being scaled.`}
      run={(form) =>
        put(jobUrl(job, "/scale"), {
          Target: { Group: group.Name },
          Count: Number(form.text("count")),
          Message: "scaled in the web UI",
        })
      }
    >
      <Field label="Count">
        <input name="count" type="number" min="0" required defaultValue={group.Count} />
      </Field>
    </Action>
  );
}
