import { withQuery } from "../api/http";
import type { JobKey, NodeCard } from "../api/model";
import { count, mebibytes, number } from "../kit/format";
import { Empty } from "../kit/Loaded";
import { Badge } from "../kit/marks";
import { Card, Page } from "../kit/Page";
import { Paged } from "../kit/Paged";
import { links, qualified } from "../shell/links";
import { useParams } from "../shell/router";
import { NodeFilters } from "./NodesPage";

const LEGEND_SIZE = 14;

function nameOf(job: JobKey): string {
  return `${job.ID}@${job.Namespace}`;
}

type Palette = (name: string) => string;

/** Steps of the golden angle keep the jobs on a page far apart in hue. */
function paletteFor(nodes: NodeCard[]): Palette {
  const names = [...new Set(nodes.flatMap((node) => node.Jobs.map(nameOf)))].sort();
  const places = new Map(names.map((name, place) => [name, place]));
  return (name) => {
    const place = places.get(name) ?? 0;
    return `oklch(${0.62 + (place % 3) * 0.07} 0.14 ${(place * 137.5 + 40) % 360})`;
  };
}

export function FleetMap() {
  const [{ q, status, job }, change] = useParams();
  const chosen = job === undefined ? undefined : qualified(job);
  const url = withQuery("/v1/internal/ui/nodes", {
    q,
    status,
    with_jobs: true,
    job: chosen?.name,
    namespace: chosen?.namespace ?? "*",
  });
  return (
    <Page title="Fleet map">
      <div class="stack">
        <NodeFilters />
        <Paged<NodeCard> url={url} size={240}>
          {(nodes) => {
            const colourOf = paletteFor(nodes);
            return (
              <>
                {" "}
                <Legend
                  colourOf={colourOf}
                  nodes={nodes}
                  chosen={job}
                  choose={(name) => change({ job: name, page: undefined })}
                />
                {[...Map.groupBy(nodes, (node) => node.Datacenter)].map(([datacenter, members]) => (
                  <Card
                    key={datacenter}
                    title={`Datacenter ${datacenter}`}
                    actions={<small>Each bar is a node's memory</small>}
                  >
                    <div class="fleet">
                      {members.map((node) => (
                        <NodeTile key={node.ID} node={node} chosen={job} colourOf={colourOf} />
                      ))}
                    </div>
                  </Card>
                ))}
                {nodes.length === 0 && <Empty>No node matches.</Empty>}{" "}
              </>
            );
          }}
        </Paged>
      </div>
    </Page>
  );
}

function Legend({
  nodes,
  chosen,
  choose,
  colourOf,
}: {
  nodes: NodeCard[];
  colourOf: Palette;
  chosen?: string;
  choose(name?: string): void;
}) {
  const memory = new Map<string, number>(chosen ? [[chosen, Number.POSITIVE_INFINITY]] : []);
  for (const job of nodes.flatMap((node) => node.Jobs))
    memory.set(nameOf(job), (memory.get(nameOf(job)) ?? 0) + job.Memory);
  const largest = [...memory].sort(([, a], [, b]) => b - a).slice(0, LEGEND_SIZE);
  return (
    <div class="row legend">
      {largest.map(([name]) => (
        <button
          key={name}
          type="button"
          aria-pressed={name === chosen}
          onClick={() => choose(name === chosen ? undefined : name)}
        >
          <span style={{ background: colourOf(name) }} /> {name.replace(/@default$/, "")}
        </button>
      ))}
      {memory.size > LEGEND_SIZE && <small>and {number(memory.size - LEGEND_SIZE)} smaller jobs</small>}
    </div>
  );
}

function NodeTile({ node, chosen, colourOf }: { node: NodeCard; colourOf: Palette; chosen?: string }) {
  const percent = (memory: number) => (100 * memory) / Math.max(1, node.MemoryTotal);
  return (
    <a class="node" href={links.node(node.ID)}>
      <span class="name">{node.Name}</span>
      {node.Health === "ready" ? (
        <small>{Math.round(percent(node.MemoryUsed))}%</small>
      ) : (
        <Badge status={node.Health} />
      )}
      <span
        class="bar"
        role="img"
        aria-label={node.Jobs.map((job) => `${job.Allocations} of ${job.ID}`).join(", ") || "empty"}
      >
        {node.Jobs.map((job) => (
          <span
            key={nameOf(job)}
            title={`${job.ID}: ${count(job.Allocations, "allocation")}, ${mebibytes(job.Memory)}`}
            style={{
              width: `${percent(job.Memory)}%`,
              background: colourOf(nameOf(job)),
              opacity: chosen && chosen !== nameOf(job) ? 0.2 : 1,
            }}
          />
        ))}
      </span>
    </a>
  );
}
