import { path, put, remove } from "../api/http";
import { useLive } from "../api/live";
import { Action, Field } from "../kit/Action";
import { Loaded } from "../kit/Loaded";
import { Tags } from "../kit/marks";
import { Table } from "../kit/Table";
import { PolicyChoice } from "./Policies";

export interface Role {
  ID: string;
  Name: string;
  Description: string;
  Policies: { Name: string }[] | null;
}

function policiesOf(role?: Role): string[] {
  return role?.Policies?.map((policy) => policy.Name) ?? [];
}

export function Roles() {
  return (
    <>
      <div class="row">
        <EditRole />
      </div>
      <Loaded live={useLive<Role[]>("/v1/acl/roles")}>
        {(roles) => (
          <Table
            label="Roles"
            rows={roles}
            rowKey={(role) => role.ID}
            columns={{
              Role: (role) => <strong>{role.Name}</strong>,
              Description: (role) => role.Description,
              Policies: (role) => <Tags tags={policiesOf(role)} />,
              Actions: (role) => (
                <>
                  <EditRole role={role} />
                  <Action
                    label="Delete"
                    tone="danger"
                    question={`Delete role ${role.Name}?`}
                    run={() => remove(path`/v1/acl/role/${role.ID}`)}
                  />
                </>
              ),
            }}
            empty="There are no roles yet."
          />
        )}
      </Loaded>
    </>
  );
}

function EditRole({ role }: { role?: Role }) {
  return (
    <Action
      label={role ? "Edit" : "New role"}
      confirm="Save"
      tone={role ? undefined : "primary"}
      question={role ? `Role ${role.Name}` : "New role"}
      done="The role is saved."
      run={(form) =>
        put(role ? path`/v1/acl/role/${role.ID}` : "/v1/acl/role", {
          ID: role?.ID,
          Name: form.text("name"),
          Description: form.text("description"),
          Policies: form.all("policy").map((Name) => ({ Name })),
        })
      }
    >
      <Field label="Name">
        <input name="name" required defaultValue={role?.Name} />
      </Field>
      <Field label="Description">
        <input name="description" defaultValue={role?.Description} />
      </Field>
      <PolicyChoice held={policiesOf(role)} />
    </Action>
  );
}
