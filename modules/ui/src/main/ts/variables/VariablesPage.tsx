import { withQuery } from "../api/http";
import { useMay } from "../api/rights";
import { Time } from "../kit/marks";
import { Page } from "../kit/Page";
import { NamespaceFilter, Paged, Search } from "../kit/Paged";
import { Table } from "../kit/Table";
import { links } from "../shell/links";
import { useParams } from "../shell/router";

export interface VariableMetadata {
  Path: string;
  Namespace: string;
  ModifyIndex: number;
  ModifyTime: number;
}

export function VariablesPage({ prefix }: { prefix: string }) {
  const [{ q = prefix, namespace }] = useParams();
  const may = useMay();
  const create = may.in("*", "write-variables") && (
    <a class="button primary" href="/ui/variables/new">
      New variable
    </a>
  );
  return (
    <Page title="Variables" actions={create}>
      <div class="stack">
        <div class="row">
          <Search label="Search paths" />
          <NamespaceFilter />
        </div>
        <Paged<VariableMetadata> url={withQuery("/v1/internal/ui/variables", { q, namespace: namespace ?? "*" })}>
          {(variables) => (
            <Table
              label="Variables"
              rows={variables}
              rowKey={(variable) => `${variable.Namespace} ${variable.Path}`}
              columns={{
                Path: (variable) => <a href={links.variable(variable.Path, variable.Namespace)}>{variable.Path}</a>,
                Namespace: may.namespaces.length > 1 && ((variable) => variable.Namespace),
                Changed: (variable) => <Time at={variable.ModifyTime} />,
              }}
              empty={
                q
                  ? "No variable matches."
                  : "There are no variables yet. A job's tasks can read those at nomad/jobs/ and its ID."
              }
            />
          )}
        </Paged>
      </div>
    </Page>
  );
}
