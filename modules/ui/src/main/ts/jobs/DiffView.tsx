import type { Diff } from "../api/model";
import { Scroller } from "../kit/Table";

const SIGNS = { Added: "+", Deleted: "−", Edited: "~", None: " " };

interface Line {
  depth: number;
  type: Diff["Type"];
  name: string;
  before?: string;
  after?: string;
  notes?: string[] | null;
}

function lines(diff: Diff, depth: number): Line[] {
  const fields = (diff.Fields ?? [])
    .filter((field) => field.Type !== "None")
    .map(
      (field): Line => ({
        depth,
        type: field.Type,
        name: `${field.Name}:`,
        before: field.Type === "Added" ? undefined : field.Old,
        after: field.Type === "Deleted" ? undefined : field.New,
        notes: field.Annotations,
      }),
    );
  const nested = (parts: Diff[] | null | undefined, kind: string) =>
    (parts ?? [])
      .filter((part) => part.Type !== "None")
      .flatMap((part) => [
        { depth, type: part.Type, name: `${kind}${part.Name}`, notes: part.Annotations },
        ...lines(part, depth + 1),
      ]);
  return [...fields, ...nested(diff.Objects, ""), ...nested(diff.TaskGroups, "group "), ...nested(diff.Tasks, "task ")];
}

export function DiffView({ diff }: { diff: Diff }) {
  const all = lines(diff, 0);
  if (all.length === 0) return <p>No change to the job.</p>;
  return (
    <Scroller label="Changes" class="diff">
      {all.map(({ depth, type, name, before, after, notes }, index) => (
        <div key={index} class={type.toLowerCase()}>
          {`${SIGNS[type]} ${"  ".repeat(depth)}${name} `}
          {before !== undefined && <del>{JSON.stringify(before)}</del>}
          {before !== undefined && after !== undefined && " → "}
          {after !== undefined && <ins>{JSON.stringify(after)}</ins>}
          {notes?.length ? <em> ({notes.join(", ")})</em> : null}
        </div>
      ))}
    </Scroller>
  );
}
