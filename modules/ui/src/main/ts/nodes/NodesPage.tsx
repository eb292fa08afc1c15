import { withQuery } from "../api/http";
import type { NodeCard } from "../api/model";
import { mebibytes, megahertz, number } from "../kit/format";
import { Badge, Meter } from "../kit/marks";
import { Page } from "../kit/Page";
import { Filter, Paged, Search } from "../kit/Paged";
import { Table } from "../kit/Table";
import { links } from "../shell/links";
import { useParams } from "../shell/router";

export function NodeFilters() {
  return (
    <div class="row">
      <Search label="Search by name, datacenter, pool or class" />
      <Filter name="status" options={["ready", "ineligible", "draining", "disconnected", "down"]} />
    </div>
  );
}

export function NodesPage() {
  const [{ q, status }] = useParams();
  return (
    <Page title="Nodes">
      <div class="stack">
        <NodeFilters />
        <Paged<NodeCard> url={withQuery("/v1/internal/ui/nodes", { q, status })}>
          {(nodes) => <NodeTable nodes={nodes} empty={q || status ? "No node matches." : "No node has joined yet."} />}
        </Paged>
      </div>
    </Page>
  );
}

export function NodeTable({ nodes, empty }: { nodes: NodeCard[]; empty?: string }) {
  return (
    <Table
      label="Nodes"
      rows={nodes}
      rowKey={(node) => node.ID}
      columns={{
        Node: (node) => <a href={links.node(node.ID)}>{node.Name}</a>,
        Status: (node) => <Badge status={node.Health} />,
        Datacenter: (node) => node.Datacenter,
        Pool: (node) => node.NodePool,
        Allocations: (node) => number(node.Allocations),
        "CPU reserved": (node) => <Meter used={node.CpuUsed} total={node.CpuTotal} format={megahertz} />,
        "Memory reserved": (node) => <Meter used={node.MemoryUsed} total={node.MemoryTotal} format={mebibytes} />,
      }}
      empty={empty}
    />
  );
}
