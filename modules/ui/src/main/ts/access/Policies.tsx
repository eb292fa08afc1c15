import { useRef, useState } from "preact/hooks";
import { path, put, remove } from "../api/http";
import { useLive } from "../api/live";
import { Editor } from "../editor/Editor";
import { Action, Check, Field } from "../kit/Action";
import { Loaded } from "../kit/Loaded";
import { Table } from "../kit/Table";

interface Policy {
  Name: string;
  Description: string;
  Rules: string;
  JobACL?: object | null;
}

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
  const draft = useRef(BLANK);
  return (
    <Action
      label={name ? "Edit" : "New policy"}
      confirm="Save"
      tone={name ? undefined : "primary"}
      question={name ? `Policy ${name}` : "New policy"}
      done="The policy is saved."
      run={(form) => {
        const Name = name ?? form.text("name");
        return put(path`/v1/acl/policy/${Name}`, { ...draft.current, Name, Description: form.text("description") });
      }}
    >
      {name ? <Stored name={name} draft={draft} /> : <Fields policy={BLANK} draft={draft} />}
    </Action>
  );
}

function Stored({ name, draft }: { name: string; draft: { current: Policy } }) {
  return (
    <Loaded live={useLive<Policy>(path`/v1/acl/policy/${name}`)}>
      {(policy) => <Fields policy={policy} draft={draft} />}
    </Loaded>
  );
}

function Fields({ policy, draft }: { policy: Policy; draft: { current: Policy } }) {
  const [Rules, setRules] = useState(policy.Rules);
  draft.current = { ...policy, Rules };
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
