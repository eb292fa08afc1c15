import { AllocationList } from "../allocations/AllocationList";
import { path, put, withQuery } from "../api/http";
import { useLive } from "../api/live";
import type { NodeCard, Page as Rows } from "../api/model";
import { useMay } from "../api/rights";
import { Action, Check, Field } from "../kit/Action";
import { bytes, entries, mebibytes, megahertz, short } from "../kit/format";
import { Awaited } from "../kit/Loaded";
import { Badge, Meter, Time } from "../kit/marks";
import { Card, Facts, Page, Tabs } from "../kit/Page";
import { Pairs, Table } from "../kit/Table";
import { links } from "../shell/links";

interface Node {
  ID: string;
  Name: string;
  Status: string;
  HTTPAddr: string;
  SchedulingEligibility: string;
  DrainStrategy: { ForceDeadline: string | null } | null;
  Attributes: Record<string, string>;
  Meta: Record<string, string> | null;
  Drivers: Record<string, { Detected: boolean; Healthy: boolean; HealthDescription: string }> | null;
  HostVolumes: Record<string, { Path: string; ReadOnly: boolean }> | null;
  Events: { Message: string; Subsystem: string; Timestamp: string }[] | null;
}

interface HostStats {
  CPUTicksConsumed: number;
  Memory: { Used: number; Total: number };
}

const NANOS_PER_MINUTE = 60e9;

export function NodePage({ id, tab }: { id: string; tab?: string }) {
  const live = useLive<Node>(path`/v1/node/${id}`);
  const cards = useLive<Rows<NodeCard>>(withQuery("/v1/internal/ui/nodes", { id }));
  const card = cards.data?.Rows[0];
  const mayWrite = useMay().cluster("node-write");
  const node = live.data;
  if (!node || !card) return <Awaited title={`Node ${short(id)}`} live={{ error: live.error ?? cards.error }} />;
  return (
    <Page
      title={node.Name}
      trail={[["Nodes", "/ui/clients"]]}
      status={<Badge status={card.Health} />}
      actions={mayWrite && <Controls node={node} />}
    >
      <Tabs
        base={links.node(id)}
        current={tab}
        tabs={[
          { name: "", title: "Overview", show: () => <Overview node={node} card={card} /> },
          { name: "attributes", title: "Attributes", show: () => <Pairs label="Attributes" pairs={node.Attributes} /> },
          {
            name: "meta",
            title: "Meta",
            show: () => <Meta node={node} editable={mayWrite && node.Status === "ready"} />,
          },
          { name: "drivers", title: "Drivers and volumes", show: () => <Drivers node={node} /> },
          { name: "events", title: "Events", show: () => <Events node={node} /> },
        ]}
      />
    </Page>
  );
}

function Controls({ node }: { node: Node }) {
  const drain = (body: object) => put(path`/v1/node/${node.ID}/drain`, body);
  if (node.DrainStrategy)
    return (
      <Action
        label="Cancel drain"
        done="The drain is cancelled."
        run={() => drain({ DrainSpec: null, MarkEligible: true })}
      />
    );
  const other = node.SchedulingEligibility === "eligible" ? "ineligible" : "eligible";
  return (
    <>
      <Action
        label={`Mark ${other}`}
        done={`${node.Name} is ${other} for new work.`}
        run={() => put(path`/v1/node/${node.ID}/eligibility`, { Eligibility: other })}
      />
      <Action
        label="Drain"
        tone="danger"
        question={`Drain ${node.Name}?`}
        done={`${node.Name} is draining.`}
        run={(form) =>
          drain({
            DrainSpec: {
              Deadline: form.has("force") ? -1 : Number(form.text("minutes")) * NANOS_PER_MINUTE,
              IgnoreSystemJobs: form.has("keep-system"),
            },
          })
        }
      >
        <p>Its allocations will move to other nodes, and it will take no new ones.</p>
        <Field label="Deadline in minutes" hint="0 for none">
          <input name="minutes" type="number" min="0" required defaultValue={60} />
        </Field>
        <Check name="force">Stop everything at once</Check>
        <Check name="keep-system">Leave system jobs running</Check>
      </Action>
    </>
  );
}

function Overview({ node, card }: { node: Node; card: NodeCard }) {
  const stats = useLive<HostStats>(
    node.Status === "ready" ? withQuery("/v1/client/stats", { node_id: node.ID }) : undefined,
    { everyMs: 3000 },
  ).data;
  return (
    <>
      <Facts
        facts={{
          ID: <code>{node.ID}</code>,
          Address: node.HTTPAddr,
          Datacenter: card.Datacenter,
          Pool: card.NodePool,
          Class: card.NodeClass,
          "Drain deadline": Date.parse(node.DrainStrategy?.ForceDeadline ?? "") > 0 && (
            <Time at={node.DrainStrategy?.ForceDeadline} />
          ),
        }}
      />
      <Card title="Resources">
        <Facts
          facts={{
            "CPU reserved": <Meter used={card.CpuUsed} total={card.CpuTotal} format={megahertz} />,
            "Memory reserved": <Meter used={card.MemoryUsed} total={card.MemoryTotal} format={mebibytes} />,
            "CPU in use": stats && <Meter used={stats.CPUTicksConsumed} total={card.CpuTotal} format={megahertz} />,
            "Memory in use": stats && <Meter used={stats.Memory.Used} total={stats.Memory.Total} format={bytes} />,
          }}
        />
      </Card>
      <Card title="Allocations on this node">
        <AllocationList node={node.ID} />
      </Card>
    </>
  );
}

function Meta({ node, editable }: { node: Node; editable: boolean }) {
  const set = (key: string, value: string | null) =>
    put("/v1/client/metadata", { NodeID: node.ID, Meta: { [key]: value } });
  return (
    <>
      {editable && (
        <div class="row">
          <Action
            label="Set a key"
            question="Set a key of the node's meta"
            run={(form) => set(form.text("key"), form.text("value"))}
          >
            <Field label="Key">
              <input name="key" required />
            </Field>
            <Field label="Value">
              <input name="value" />
            </Field>
          </Action>
        </div>
      )}
      <Table
        label="Meta"
        rows={entries(node.Meta)}
        rowKey={([key]) => key}
        columns={{
          Key: ([key]) => <code>{key}</code>,
          Value: ([, value]) => <span class="wrap">{value}</span>,
          Actions:
            editable && (([key]) => <Action label="Unset" question={`Unset ${key}?`} run={() => set(key, null)} />),
        }}
        empty="It has no meta."
      />
    </>
  );
}

function Drivers({ node }: { node: Node }) {
  return (
    <>
      <Table
        label="Drivers"
        rows={entries(node.Drivers)}
        rowKey={([name]) => name}
        columns={{
          Driver: ([name]) => name,
          Status: ([, driver]) => (
            <Badge status={driver.Healthy ? "healthy" : driver.Detected ? "unhealthy" : "not found"} />
          ),
          Description: ([, driver]) => driver.HealthDescription,
        }}
        empty="It has no drivers."
      />
      <Table
        label="Host volumes"
        rows={entries(node.HostVolumes)}
        rowKey={([name]) => name}
        columns={{
          "Host volume": ([name]) => name,
          Path: ([, volume]) => <code>{volume.Path}</code>,
          Access: ([, volume]) => (volume.ReadOnly ? "read" : "read and write"),
        }}
        empty="It has no host volumes."
      />
    </>
  );
}

function Events({ node }: { node: Node }) {
  return (
    <Table
      label="Events"
      rows={node.Events?.toReversed() ?? []}
      rowKey={(_, index) => index}
      columns={{
        When: (event) => <Time at={event.Timestamp} />,
        Source: (event) => event.Subsystem,
        Event: (event) => event.Message,
      }}
      empty="It has no events."
    />
  );
}
