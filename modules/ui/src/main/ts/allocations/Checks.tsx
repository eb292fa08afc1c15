import { path } from "../api/http";
import { useLive } from "../api/live";
import { Badge } from "../kit/marks";
import { Card } from "../kit/Page";
import { Table } from "../kit/Table";

interface Result {
  ID: string;
  Service: string;
  Check: string;
  Status: string;
  Output: string;
}

export function Checks({ id }: { id: string }) {
  const results = Object.values(
    useLive<Record<string, Result> | null>(path`/v1/client/allocation/${id}/checks`, { everyMs: 2000 }).data ?? {},
  );
  if (results.length === 0) return null;
  return (
    <Card title="Checks">
      <Table
        label="Check results"
        rows={results}
        rowKey={(result) => result.ID}
        columns={{
          Service: (result) => result.Service,
          Check: (result) => result.Check,
          Status: (result) => <Badge status={result.Status} />,
          Output: (result) => <span class="wrap">{result.Output}</span>,
        }}
        empty=""
      />
    </Card>
  );
}
