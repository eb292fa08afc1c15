import { ApiError, get, put, send, withQuery } from "../api/http";
import type { AllocationStub, Diff, JobKey, PlacementFailures } from "../api/model";
import { jobUrl } from "../jobs/urls";

/** What the user has written. */
export interface Draft {
  Source: string;
  /** In the form of a variable file. */
  Variables: string;
  /** Those that were given one by one, when the job was run from the command line. */
  VariableFlags: Record<string, string> | null;
}

export interface Checked extends JobKey {
  /**
   * The job as JSON text, or empty if there are errors. It is passed on unread, since JavaScript would round its large
   * numbers.
   */
  Job: string;
  Submission: object;
  Errors: string;
  Warnings: string;
}

export interface Plan {
  Diff: Diff;
  FailedTGAllocs: PlacementFailures | null;
  Annotations: { PreemptedAllocs: AllocationStub[] | null } | null;
  JobModifyIndex: number;
  NextPeriodicLaunch: string | null;
}

export function check(draft: Draft, namespace: string | undefined): Promise<Checked> {
  return put(withQuery("/v1/internal/ui/job-file", { namespace }), draft);
}

function bodyWith(checked: Checked, rest: object): string {
  return `{"Job":${checked.Job},${JSON.stringify(rest).slice(1)}`;
}

export function plan(checked: Checked): Promise<Plan> {
  return put(jobUrl(checked, "/plan"), bodyWith(checked, { Diff: true }));
}

/** It is refused if the job has changed since the plan. */
export function run(checked: Checked, { JobModifyIndex }: Plan): Promise<unknown> {
  return put(
    jobUrl(checked),
    bodyWith(checked, { Submission: checked.Submission, EnforceIndex: true, JobModifyIndex }),
  );
}

export async function storedJson(job: JobKey): Promise<Draft> {
  return { Source: await (await send(jobUrl(job, "", { pretty: true }))).text(), Variables: "", VariableFlags: null };
}

/** The file that a version was made from, if it was kept. */
export async function storedSource(job: JobKey, version: number): Promise<Draft | undefined> {
  try {
    const { Source, Variables, VariableFlags } = await get<Draft>(jobUrl(job, "/submission", { version }));
    return { Source, Variables, VariableFlags: Object.keys(VariableFlags ?? {}).length > 0 ? VariableFlags : null };
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  }
}

/** The job's own file, unless running it would change the job, as after a scaling. Its JSON never would. */
export async function open(job: JobKey): Promise<{ draft: Draft; note?: string; outdated?: Draft }> {
  const json = await storedJson(job);
  const stored: { Version: number; Stop: boolean } = JSON.parse(json.Source);
  const source = await storedSource(job, stored.Version);
  if (!source) return { draft: json, note: "This job was submitted without its file, so this is its JSON." };
  const checked = await check(source, job.Namespace);
  if (checked.Job && (stored.Stop || (await plan(checked)).Diff.Type === "None")) return { draft: source };
  const why = checked.Job ? "The job has changed since its file was submitted" : "The job's file cannot be read here";
  return { draft: json, note: `${why}, so this is its JSON.`, outdated: source };
}

export interface Mistake {
  line: number;
  column: number;
  message: string;
}

/** Finds the places in the server's messages, which begin as `job:14:7: `. */
export function mistakesIn(errors: string, file: string): Mistake[] {
  return [...errors.matchAll(new RegExp(`^${file}:(\\d+):(\\d+): (.*)`, "gm"))].map(
    ([, line, column, message = ""]) => ({
      line: Number(line),
      column: Number(column),
      message,
    }),
  );
}
