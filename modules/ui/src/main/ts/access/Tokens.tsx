import { useState } from "preact/hooks";
import { path, put, remove } from "../api/http";
import { useLive } from "../api/live";
import { Action, Check, Field, type Form } from "../kit/Action";
import { short } from "../kit/format";
import { Loaded } from "../kit/Loaded";
import { Badge, Tags, Time } from "../kit/marks";
import { Table } from "../kit/Table";
import { PolicyChoice } from "./Policies";
import type { Role } from "./Roles";
import type { Token } from "./signing-in";

const NANOS_PER_HOUR = 3600e9;

function grants(form: Form) {
  return { Name: form.text("name"), Policies: form.all("policy"), Roles: form.all("role").map((ID) => ({ ID })) };
}

export function Tokens() {
  const [made, setMade] = useState<Token>();
  const create = async (form: Form) =>
    setMade(
      await put<Token>("/v1/acl/token", {
        ...grants(form),
        Type: form.has("management") ? "management" : "client",
        Global: form.has("global"),
        ExpirationTTL: Math.round(Number(form.text("hours")) * NANOS_PER_HOUR),
      }),
    );
  return (
    <>
      <div class="row">
        <Action label="New token" confirm="Create" tone="primary" question="New token" run={create}>
          <Grants />
          <Field label="Expires after hours" hint="empty for never">
            <input name="hours" type="number" min="0" step="any" />
          </Field>
          <Check name="global">Valid in every region</Check>
          <Check name="management">Management: it may do anything, and takes no policies or roles</Check>
        </Action>
      </div>
      {made && (
        <p class="notice good" role="status">
          The secret of {made.Name || "the new token"} is <code class="secret">{made.SecretID}</code>
        </p>
      )}
      <Loaded live={useLive<Token[]>("/v1/acl/tokens")}>{(tokens) => <TokenTable tokens={tokens} />}</Loaded>
    </>
  );
}

function TokenTable({ tokens }: { tokens: Token[] }) {
  return (
    <Table
      label="Tokens"
      rows={tokens}
      rowKey={(token) => token.AccessorID}
      columns={{
        Token: (token) => <strong>{token.Name}</strong>,
        Accessor: (token) => <code title={token.AccessorID}>{short(token.AccessorID)}</code>,
        Type: (token) => `${token.Type}${token.Global ? ", global" : ""}`,
        Policies: (token) => <Tags tags={token.Policies} />,
        Roles: (token) => <Tags tags={token.Roles?.map((role) => role.Name)} />,
        Expires: ({ ExpirationTime: at }) =>
          !at ? "never" : Date.parse(at) < Date.now() ? <Badge status="expired" /> : <Time at={at} />,
        Actions: (token) => (
          <>
            {token.Type === "client" && (
              <Action
                label="Edit"
                confirm="Save"
                question={`Token ${token.Name}`}
                run={(form) => put(path`/v1/acl/token/${token.AccessorID}`, { ...token, ...grants(form) })}
              >
                <Grants token={token} />
              </Action>
            )}
            <Action
              label="Delete"
              tone="danger"
              question={`Delete token ${token.Name}?`}
              run={() => remove(path`/v1/acl/token/${token.AccessorID}`)}
            >
              <p>Whoever uses it loses access at once.</p>
            </Action>
          </>
        ),
      }}
      empty="There are no tokens."
    />
  );
}

function Grants({ token }: { token?: Token }) {
  const roles = useLive<Role[]>("/v1/acl/roles").data ?? token?.Roles ?? [];
  return (
    <>
      <Field label="Name">
        <input name="name" defaultValue={token?.Name} />
      </Field>
      <PolicyChoice held={token?.Policies ?? []} />
      {roles.length > 0 && (
        <fieldset>
          <legend>Roles</legend>
          {roles.map((role) => (
            <Check
              key={role.ID}
              name="role"
              value={role.ID}
              checked={token?.Roles?.some((held) => held.ID === role.ID)}
            >
              {role.Name}
            </Check>
          ))}
        </fieldset>
      )}
    </>
  );
}
