import { useState } from "preact/hooks";
import { ApiError, put, remove, withQuery } from "../api/http";
import { useLive } from "../api/live";
import { useMay } from "../api/rights";
import { Action, Field } from "../kit/Action";
import { entries } from "../kit/format";
import { Awaited } from "../kit/Loaded";
import { Badge, Time } from "../kit/marks";
import { Card, Facts, Page } from "../kit/Page";
import { Table } from "../kit/Table";
import { links } from "../shell/links";
import { navigate, useParams } from "../shell/router";
import type { VariableMetadata } from "./VariablesPage";

interface Variable extends VariableMetadata {
  Items: Record<string, string> | null;
  Lock?: object | null;
}

const TRAIL: [string, string][] = [["Variables", "/ui/variables"]];

/** Its slashes are escaped too, or the browser would follow a ".." to another part of the API. */
function variableUrl(path: string, namespace: string, cas?: number): string {
  return withQuery(`/v1/var/${encodeURIComponent(path)}`, { namespace, cas });
}

export function VariablePage({ existing }: { existing?: { name: string; namespace: string } }) {
  const [{ path = "" }] = useParams();
  const { namespaces, ...may } = useMay();
  if (existing) return <Existing path={existing.name} namespace={existing.namespace} />;
  const writable = namespaces.filter((name) => may.in(name, "write-variables"));
  const namespace = writable.includes("default") ? "default" : (writable[0] ?? "default");
  return (
    <Page title="New variable" trail={TRAIL}>
      <ItemsForm
        variable={{ Path: path, Namespace: namespace, Items: { "": "" }, ModifyIndex: 0, ModifyTime: 0 }}
        namespaces={writable}
        onEnd={() => history.back()}
      />
    </Page>
  );
}

function Existing({ path, namespace }: { path: string; namespace: string }) {
  const live = useLive<Variable>(variableUrl(path, namespace));
  const rights = useLive<string[]>(withQuery("/v1/internal/ui/rights/variable", { path, namespace })).data ?? [];
  // The copy being edited does not follow changes, so that saving it can be refused if there were any.
  const [edited, setEdited] = useState<Variable>();
  const [revealed, setRevealed] = useState(false);
  const variable = live.data ?? edited;
  if (!variable) return <Awaited title={path} live={live} />;
  const actions = !edited && !variable.Lock && (
    <>
      {rights.includes("write") && (
        <button type="button" onClick={() => setEdited(variable)}>
          Edit
        </button>
      )}
      {rights.includes("destroy") && (
        <Action
          label="Delete"
          tone="danger"
          question={`Delete ${path}?`}
          done={`${path} is deleted.`}
          run={() =>
            unlessChanged(remove(variableUrl(path, namespace, variable.ModifyIndex))).then(() =>
              navigate("/ui/variables"),
            )
          }
        />
      )}
    </>
  );
  const reveal = (
    <button type="button" onClick={() => setRevealed(!revealed)}>
      {revealed ? "Hide values" : "Show values"}
    </button>
  );
  return (
    <Page title={path} trail={TRAIL} status={variable.Lock && <Badge status="locked" />} actions={actions}>
      <div class="stack">
        <Facts facts={{ Namespace: namespace, Changed: <Time at={variable.ModifyTime} /> }} />
        {edited ? (
          <ItemsForm variable={edited} onEnd={() => setEdited(undefined)} />
        ) : (
          <Card title="Items" actions={reveal}>
            <Table
              label="Keys and values"
              rows={entries(variable.Items)}
              rowKey={([key]) => key}
              columns={{
                Key: ([key]) => <code>{key}</code>,
                Value: ([, value]) => <span class="wrap mono">{revealed ? value : "••••••••"}</span>,
              }}
              empty="It has no items."
            />
          </Card>
        )}
      </div>
    </Page>
  );
}

async function unlessChanged(
  request: Promise<unknown>,
  reason = "Someone else has changed this variable meanwhile. Nothing was saved.",
): Promise<void> {
  try {
    await request;
  } catch (error) {
    throw error instanceof ApiError && error.status === 409 ? new Error(reason) : error;
  }
}

/** With namespaces to choose from, it makes a new variable. */
function ItemsForm({ variable, namespaces, onEnd }: { variable: Variable; namespaces?: string[]; onEnd(): void }) {
  const [path, setPath] = useState(variable.Path);
  const [namespace, setNamespace] = useState(variable.Namespace);
  const [items, setItems] = useState(entries(variable.Items));
  const save = async () => {
    const given = items.filter(([key, value]) => key || value);
    if (!path) throw new Error("Give it a path.");
    if (given.some(([key]) => !key) || new Map(given).size < given.length)
      throw new Error("Each item needs a key of its own.");
    const request = put(variableUrl(path, namespace, variable.ModifyIndex), { Items: Object.fromEntries(given) });
    await unlessChanged(request, namespaces && `${path} exists already.`);
    if (namespaces) navigate(links.variable(path, namespace));
    else onEnd();
  };
  return (
    <Card title="Items">
      {namespaces && (
        <div class="row">
          <Field label="Path">
            <input
              class="mono"
              value={path}
              placeholder="nomad/jobs/web"
              onInput={(event) => setPath(event.currentTarget.value)}
            />
          </Field>
          <Field label="Namespace">
            <select value={namespace} onChange={(event) => setNamespace(event.currentTarget.value)}>
              {namespaces.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </Field>
        </div>
      )}
      {items.map(([key, value], index) => (
        <div key={index} class="item">
          <input
            aria-label={`Key ${index + 1}`}
            placeholder="key"
            class="mono"
            value={key}
            onInput={(event) => setItems(items.with(index, [event.currentTarget.value, value]))}
          />
          <textarea
            aria-label={`Value ${index + 1}`}
            placeholder="value"
            rows={1}
            spellcheck={false}
            value={value}
            onInput={(event) => setItems(items.with(index, [key, event.currentTarget.value]))}
          />
          <button
            type="button"
            aria-label={`Remove item ${index + 1}`}
            onClick={() => setItems(items.toSpliced(index, 1))}
          >
            ×
          </button>
        </div>
      ))}
      <div class="row">
        <Action label="Save" tone="primary" done={`${path} is saved.`} run={save} />
        <button type="button" onClick={() => setItems([...items, ["", ""]])}>
          Add an item
        </button>
        <button type="button" onClick={onEnd}>
          Cancel
        </button>
      </div>
    </Card>
  );
}
