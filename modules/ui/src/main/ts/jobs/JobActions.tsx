import { get, put, remove, toBase64 } from "../api/http";
import type { Job } from "../api/model";
import { useMay } from "../api/rights";
import { Action, Field, type Form } from "../kit/Action";
import { links } from "../shell/links";
import { navigate } from "../shell/router";
import { hasPreferences, Rebalance } from "./Rebalance";
import { jobUrl } from "./urls";
import { revert } from "./Versions";

export function JobActions({ job, kind }: { job: Job; kind: string }) {
  const rights = useMay();
  const may = (capability: string) => rights.in(job.Namespace, "submit-job", capability);
  return (
    <>
      {kind === "parameterized" && !job.Stop && rights.in(job.Namespace, "dispatch-job") && <Dispatch job={job} />}
      {kind === "periodic" && !job.Stop && may("force-periodic-job") && (
        <Action
          label="Launch now"
          tone="primary"
          done="It has been launched."
          run={() => put(jobUrl(job, "/periodic/force"))}
        />
      )}
      {job.Stop && may("revert-job") && (
        <Action label="Start" tone="primary" done={`${job.ID} is starting.`} run={() => start(job)} />
      )}
      {kind === "service" && !job.Stop && hasPreferences(job) && may("submit-job") && <Rebalance job={job} />}
      {!job.ParentID && may("register-job") && (
        <a class="button" href={`${links.job(job.ID, job.Namespace)}/edit`}>
          Edit
        </a>
      )}
      {!job.Stop && may("deregister-job") && (
        <Action
          label="Stop"
          tone="danger"
          question={`Stop ${job.ID}?`}
          done={`${job.ID} is stopping.`}
          run={() => remove(jobUrl(job))}
        >
          <p>All its allocations will end. You can start it again later.</p>
        </Action>
      )}
      {job.Stop && may("purge-job") && (
        <Action
          label="Purge"
          tone="danger"
          question={`Purge ${job.ID}?`}
          done={`${job.ID} is gone.`}
          run={() => remove(jobUrl(job, "", { purge: true })).then(() => navigate("/ui/jobs"))}
        >
          <p>The job and all its versions will be deleted for good.</p>
        </Action>
      )}
    </>
  );
}

/** Stopping made a version of its own, so starting goes back to the last that ran. */
async function start(job: Job): Promise<unknown> {
  const { Versions } = await get<{ Versions: Job[] }>(jobUrl(job, "/versions"));
  const last = Versions.find((version) => !version.Stop);
  if (!last) throw new Error("No version that ran is kept. Edit the job, and run it.");
  return revert(job, last.Version);
}

function Dispatch({ job }: { job: Job }) {
  const required = job.ParameterizedJob?.MetaRequired ?? [];
  const keys = [...required, ...(job.ParameterizedJob?.MetaOptional ?? [])];
  const payload = job.ParameterizedJob?.Payload;
  const dispatch = async (form: Form) => {
    const { DispatchedJobID } = await put<{ DispatchedJobID: string }>(jobUrl(job, "/dispatch"), {
      Meta: Object.fromEntries(keys.map((key) => [key, form.text(`meta.${key}`)]).filter(([, value]) => value)),
      Payload: toBase64(new TextEncoder().encode(form.text("payload"))),
    });
    navigate(links.job(DispatchedJobID, job.Namespace));
  };
  return (
    <Action
      label="Dispatch"
      tone="primary"
      question={`Dispatch ${job.ID}`}
      done="It has been dispatched."
      run={dispatch}
    >
      {keys.map((key) => (
        <Field key={key} label={key} hint={required.includes(key) ? undefined : "optional"}>
          <input name={`meta.${key}`} required={required.includes(key)} placeholder={job.Meta?.[key]} />
        </Field>
      ))}
      {payload !== "forbidden" && (
        <Field label="Payload" hint={payload === "required" ? undefined : "optional"}>
          <textarea name="payload" rows={5} required={payload === "required"} />
        </Field>
      )}
    </Action>
  );
}
