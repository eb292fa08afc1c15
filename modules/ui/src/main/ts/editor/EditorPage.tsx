import { useEffect, useMemo, useState } from "preact/hooks";
import { reasonOf } from "../api/http";
import type { Live } from "../api/live";
import type { JobKey } from "../api/model";
import { useMay } from "../api/rights";
import { Action } from "../kit/Action";
import { Loaded } from "../kit/Loaded";
import { Card, Page } from "../kit/Page";
import { Pairs } from "../kit/Table";
import { links } from "../shell/links";
import { navigate, useUnsavedText } from "../shell/router";
import { Editor } from "./Editor";
import { type Checked, check, type Draft, mistakesIn, open, type Plan, plan, run } from "./job-file";
import { PlanView } from "./PlanView";

const EXAMPLE = `job "hello" {
  group "web" {
    count = 1

    network {
      port "http" {}
    }

    task "server" {
      driver = "docker"

      config {
        image   = "busybox:1"
        command = "httpd"
        args    = ["-f", "-p", "\${NOMAD_PORT_http}"]
        ports   = ["http"]
      }
    }
  }
}
`;

type Opened = Awaited<ReturnType<typeof open>>;

export function EditorPage({ job }: { job?: JobKey }) {
  const [opened, setOpened] = useState<Live<Opened>>(
    job ? {} : { data: { draft: { Source: EXAMPLE, Variables: "", VariableFlags: null } } },
  );
  useEffect(() => {
    if (job) {
      open(job).then(
        (data) => setOpened({ data }),
        (error) => setOpened({ error }),
      );
    }
  }, []);
  const trail: [string, string][] = [["Jobs", "/ui/jobs"]];
  if (job) trail.push([job.ID, links.job(job.ID, job.Namespace)]);
  return (
    <Page title={job ? `Edit ${job.ID}` : "Run a job"} trail={trail}>
      <Loaded live={opened}>{(data) => <Workbench opened={data} namespace={job?.Namespace} />}</Loaded>
    </Page>
  );
}

function Workbench({ opened, namespace }: { opened: Opened; namespace?: string }) {
  const [draft, setDraft] = useState(opened.draft);
  const [showsNote, setShowsNote] = useState(true);
  const [checked, setChecked] = useState<Checked>();
  const [planned, setPlanned] = useState<{ draft: Draft; checked: Checked; plan: Plan }>();
  const [failure, setFailure] = useState("");
  const may = useMay();
  useUnsavedText(draft.Source !== opened.draft.Source || draft.Variables !== opened.draft.Variables);

  useEffect(() => {
    let isLatest = true;
    const timer = setTimeout(() => {
      check(draft, namespace).then(
        (result) => isLatest && setChecked(result),
        (error) => isLatest && setFailure(reasonOf(error)),
      );
    }, 400);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [draft, namespace]);

  const edit = (changed: Partial<Draft>) => {
    setDraft((old) => ({ ...old, ...changed }));
    setFailure("");
  };
  const makePlan = async () => {
    const result = await check(draft, namespace);
    setChecked(result);
    setPlanned(result.Job ? { draft, checked: result, plan: await plan(result) } : undefined);
  };
  const errors = checked?.Errors ?? "";
  const inSource = useMemo(() => mistakesIn(errors, "job"), [errors]);
  const inVariables = useMemo(() => mistakesIn(errors, "variables"), [errors]);
  // Any edit outdates the plan, so what runs is always what was shown.
  const current = planned?.draft === draft ? planned : undefined;
  const { outdated } = opened;

  return (
    <div class="stack">
      {opened.note && showsNote && (
        <p class="notice row">
          {opened.note}
          {outdated && (
            <button
              type="button"
              onClick={() => {
                edit(outdated);
                setShowsNote(false);
              }}
            >
              Edit the file instead
            </button>
          )}
        </p>
      )}
      <div class="workbench">
        <div class="stack">
          <Editor
            key={showsNote}
            label="Job file"
            text={draft.Source}
            mistakes={inSource}
            onEdit={(Source) => edit({ Source })}
          />
          <details open={Boolean(opened.draft.Variables || opened.draft.VariableFlags)}>
            <summary>Variables</summary>
            <div class="stack">
              <small>Values for the file's variable blocks, one to a line: name = "value"</small>
              <Editor
                label="Variables"
                text={draft.Variables}
                mistakes={inVariables}
                onEdit={(Variables) => edit({ Variables })}
                small
              />
              {draft.VariableFlags && (
                <>
                  <Pairs label="Variables from the command line" pairs={draft.VariableFlags} />
                  <p class="row">
                    <small>These were given on the command line, and win over those above.</small>
                    <button type="button" onClick={() => edit({ VariableFlags: null })}>
                      Drop them
                    </button>
                  </p>
                </>
              )}
            </div>
          </details>
        </div>
        <Card
          title="Plan"
          actions={
            <>
              <Action label="Plan" tone={current ? undefined : "primary"} run={makePlan} />
              {current && may.in(current.checked.Namespace, "submit-job", "register-job") && (
                <Action
                  label="Run"
                  tone="primary"
                  done={`${current.checked.ID} has been submitted.`}
                  run={() =>
                    run(current.checked, current.plan).then(() =>
                      navigate(links.job(current.checked.ID, current.checked.Namespace)),
                    )
                  }
                />
              )}
            </>
          }
        >
          {(errors || failure) && (
            <pre class="notice bad" role="alert">
              {failure || errors}
            </pre>
          )}
          {checked?.Warnings && <pre class="notice warn">{checked.Warnings}</pre>}
          {current ? (
            <PlanView job={current.checked} plan={current.plan} />
          ) : (
            !errors && <small>Nothing runs until you have seen what would change.</small>
          )}
        </Card>
      </div>
    </div>
  );
}
