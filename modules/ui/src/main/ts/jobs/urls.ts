import { path, type Query, withQuery } from "../api/http";
import type { JobKey } from "../api/model";

/** The API's address for a job, or for a part of it such as "/versions". */
export function jobUrl(job: JobKey, part = "", query: Query = {}): string {
  return withQuery(path`/v1/job/${job.ID}` + part, { namespace: job.Namespace, ...query });
}
