import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get, path, put, remove } from "../api/http";
import { useLive } from "../api/live";
import { Editor } from "../editor/Editor";
import { Action, Check, Field, type Form } from "../kit/Action";
import { Loaded } from "../kit/Loaded";
import { Table } from "../kit/Table";

interface Policy {
  Name: string;
  Description: string;
  Rules: string;
  JobACL?: object | null;
}

/** Holds a policy only while its fields are on the screen. */
type Draft = { current?: Policy };

const BLANK: Policy = { Name: "", Description: "", Rules: 'namespace "default" {\n  policy = "read"\n}\n' };

export function Policies() {
  return (
    <>
      <div class="row">
        <EditPolicy />
      </div>
      <Loaded live={useLive<Policy[]>("/v1/acl/policies")}>
        {(policies) => (
          <Table
            label="Policies"
            rows={policies}
            rowKey={(policy) => policy.Name}
            columns={{
              Policy: (policy) => <strong>{policy.Name}</strong>,
              Description: (policy) => policy.Description,
              Actions: ({ Name }) => (
                <>
                  <EditPolicy name={Name} />
                  <Action
                    label="Delete"
                    tone="danger"
                    question={`Delete policy ${Name}?`}
                    run={() => remove(path`/v1/acl/policy/${Name}`)}
                  >
                    <p>Every token and role that has it loses what it allows.</p>
                  </Action>
                </>
              ),
            }}
            empty="There are no policies yet."
          />
        )}
      </Loaded>
    </>
  );
}

function EditPolicy({ name }: { name?: string }) {
  // Whatever the form does not show, such as the job that it is attached to, is sent back as it came.
  const draft = useRef<Policy>();
  const save = async (form: Form) => {
    if (!draft.current) throw new Error("The policy has not been loaded, so nothing was saved.");
    const policy = { ...draft.current, Name: name ?? form.text("name"), Description: form.text("description") };
    // The API would replace it without a word.
    if (!name && (await get<Policy[]>("/v1/acl/policies")).some((each) => each.Name === policy.Name))
      throw new Error(`${policy.Name} exists already.`);
    return put(path`/v1/acl/policy/${policy.Name}`, policy);
  };
  return (
    <Action
      label={name ? "Edit" : "New policy"}
      confirm="Save"
      tone={name ? undefined : "primary"}
      question={name ? `Policy ${name}` : "New policy"}
      done="The policy is saved."
      run={save}
    >
      {name ? <Stored name={name} draft={draft} /> : <Fields policy={BLANK} draft={draft} />}
    </Action>
  );
}

function Stored({ name, draft }: { name: string; draft: Draft }) {
  return (
    <Loaded live={useLive<Policy>(path`/v1/acl/policy/${name}`)}>
      {(policy) => <Fields policy={policy} draft={draft} />}
    </Loaded>
  );
}

function Fields({ policy, draft }: { policy: Policy; draft: Draft }) {
  const [Rules, setRules] = useState(policy.Rules);
  useLayoutEffect(() => {
    draft.current = { ...policy, Rules };
    return () => {
      draft.current = undefined;
    };
  });
  return (
    <>
      {!policy.Name && (
        <Field label="Name">
          <input name="name" required />
        </Field>
      )}
      <Field label="Description">
        <input name="description" defaultValue={policy.Description} />
      </Field>
      <Editor label="Rules" text={Rules} onEdit={setRules} small />
    </>
  );
}

/** Boxes named "policy". One that is held but no longer exists stays on the list, so that saving does not drop it. */
export function PolicyChoice({ held }: { held: string[] }) {
  const existing = useLive<Policy[]>("/v1/acl/policies").data?.map((policy) => policy.Name) ?? [];
  return (
    <fieldset>
      <legend>Policies</legend>
      {[...new Set([...existing, ...held])].sort().map((name) => (
        <Check key={name} name="policy" value={name} checked={held.includes(name)}>
          {name}
        </Check>
      ))}
    </fieldset>
  );
}
