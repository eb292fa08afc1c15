import { withQuery } from "../api/http";
import type { Evaluation, JobKey } from "../api/model";
import { short } from "../kit/format";
import { Badge, Time } from "../kit/marks";
import { Page } from "../kit/Page";
import { Filter, NamespaceFilter, Paged, Search } from "../kit/Paged";
import { Table } from "../kit/Table";
import { links } from "../shell/links";
import { useParams } from "../shell/router";
import { WhyNotPlaced } from "./WhyNotPlaced";

export function EvaluationsPage() {
  return (
    <Page title="Evaluations">
      <EvaluationList />
    </Page>
  );
}

export function EvaluationList({ job }: { job?: JobKey }) {
  const [{ q, currentEval, status, namespace }] = useParams();
  const url = withQuery("/v1/internal/ui/evaluations", {
    q: q ?? currentEval,
    status,
    job: job?.ID,
    namespace: job?.Namespace ?? namespace ?? "*",
  });
  return (
    <div class="stack">
      <div class="row">
        <Search label="Search evaluations" />
        {!job && <NamespaceFilter />}
        <Filter name="status" options={["pending", "blocked", "complete", "failed", "canceled"]} />
      </div>
      <Paged<Evaluation> url={url}>
        {(evaluations) => (
          <Table
            label="Evaluations"
            rows={evaluations}
            rowKey={(evaluation) => evaluation.ID}
            columns={{
              ID: (evaluation) => <code>{short(evaluation.ID)}</code>,
              Job:
                !job &&
                ((evaluation) => <a href={links.job(evaluation.JobID, evaluation.Namespace)}>{evaluation.JobID}</a>),
              Cause: (evaluation) => evaluation.TriggeredBy,
              Status: (evaluation) => <Badge status={evaluation.Status} />,
              Outcome: (evaluation) => <Outcome evaluation={evaluation} />,
              Created: (evaluation) => <Time at={evaluation.CreateTime} />,
            }}
            empty="No evaluation matches."
          />
        )}
      </Paged>
    </div>
  );
}

function Outcome({ evaluation }: { evaluation: Evaluation }) {
  if (Object.keys(evaluation.FailedTGAllocs ?? {}).length === 0) return <>{evaluation.StatusDescription}</>;
  return (
    <details>
      <summary>Not all was placed</summary>
      <WhyNotPlaced failures={evaluation.FailedTGAllocs} />
    </details>
  );
}
