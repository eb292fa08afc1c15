import { useEffect, useState } from "preact/hooks";
import type { Live } from "../api/live";
import type { Job } from "../api/model";
import { Loaded } from "../kit/Loaded";
import { Editor } from "./Editor";
import { type Draft, storedJson, storedSource } from "./job-file";

export function Definition({ job }: { job: Job }) {
  const [forms, setForms] = useState<Live<[Draft | undefined, Draft]>>({});
  const [wantsJson, setWantsJson] = useState(false);
  useEffect(() => {
    Promise.all([storedSource(job, job.Version), storedJson(job)]).then(
      (data) => setForms({ data }),
      (error) => setForms({ error }),
    );
  }, [job.JobModifyIndex]);
  return (
    <Loaded live={forms}>
      {([source, json]) => (
        <>
          {source && (
            <div class="row">
              <button type="button" aria-pressed={!wantsJson} onClick={() => setWantsJson(false)}>
                As submitted
              </button>
              <button type="button" aria-pressed={wantsJson} onClick={() => setWantsJson(true)}>
                As stored (JSON)
              </button>
            </div>
          )}
          <Editor label="Definition" text={(wantsJson ? json : (source ?? json)).Source} />
        </>
      )}
    </Loaded>
  );
}
