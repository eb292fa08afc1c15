import type { PlacementFailure, PlacementFailures } from "../api/model";
import { count, entries } from "../kit/format";

export function WhyNotPlaced({ failures, planned }: { failures: PlacementFailures | null; planned?: boolean }) {
  return (
    <>
      {entries(failures).map(([group, failure]) => (
        <div key={group} class="notice warn">
          <strong>
            {count(failure.CoalescedFailures + 1, "allocation")} of {group} {planned ? "would find" : "found"} no node
          </strong>
          <ul>
            {reasons(failure).map((reason) => (
              <li key={reason}>{reason}</li>
            ))}
          </ul>
        </div>
      ))}
    </>
  );
}

function reasons(failure: PlacementFailure): string[] {
  const nodes = (number: number, one: string, many: string) => `${count(number, "node")} ${number === 1 ? one : many}`;
  const found = [
    ...entries(failure.NodesAvailable)
      .filter(([, number]) => number === 0)
      .map(([datacenter]) => `Datacenter ${datacenter} has no node that is ready and eligible.`),
    ...entries(failure.ConstraintFiltered).map(
      ([rule, number]) => `${nodes(number, "is", "are")} ruled out by: ${rule}.`,
    ),
    ...entries(failure.DimensionExhausted).map(([resource, number]) =>
      /^(cpu|cores|memory|disk)$/.test(resource)
        ? `${nodes(number, "has", "have")} too little free ${resource === "cpu" ? "CPU" : resource}.`
        : `${nodes(number, "has", "have")} no room: ${resource}.`,
    ),
  ];
  if (failure.NodesEvaluated === 0)
    found.unshift(`No node in pool ${failure.NodePool || "default"} and the job's datacenters is ready and eligible.`);
  for (const limit of failure.QuotaExhausted ?? []) found.push(`The namespace's quota is used up: ${limit}.`);
  if (failure.Gang) found.push(`${failure.Gang}.`);
  return found;
}
