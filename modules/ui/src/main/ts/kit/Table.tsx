import type { ComponentChildren, HTMLAttributes, Ref } from "preact";
import { entries } from "./format";
import { Empty } from "./Loaded";

export type Columns<T> = Record<string, ((row: T) => ComponentChildren) | false>;

interface TableProps<T> {
  label: string;
  rows: readonly T[];
  rowKey(row: T, index: number): string | number;
  /** By their headings. One that is false is left out, and one headed "Actions" goes to the right. */
  columns: Columns<T>;
  empty: ComponentChildren;
}

export function Table<T>({ label, rows, rowKey, columns, empty }: TableProps<T>) {
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  const shown = Object.entries(columns).flatMap(([heading, cell]) => (cell ? [{ heading, cell }] : []));
  const style = (heading: string) => (heading === "Actions" ? "actions" : undefined);
  return (
    <Scroller label={label} class="table">
      <table>
        <thead>
          <tr>
            {shown.map(({ heading }) => (
              <th key={heading} scope="col" class={style(heading)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey(row, index)}>
              {shown.map(({ heading, cell }) => (
                <td key={heading} class={style(heading)}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

/** An area that may scroll, which a keyboard must then be able to reach. */
export function Scroller({
  label,
  ...rest
}: { label: string } & HTMLAttributes<HTMLDivElement> & { area?: Ref<HTMLDivElement> }) {
  const { area, ...attributes } = rest;
  // biome-ignore lint/a11y: browsers scroll by keyboard only what has the focus
  return <div role="group" aria-label={label} tabIndex={0} ref={area} {...attributes} />;
}

export function Pairs({ label, pairs }: { label: string; pairs: Record<string, string> | null | undefined }) {
  return (
    <Table
      label={label}
      rows={entries(pairs)}
      rowKey={([name]) => name}
      columns={{ Name: ([name]) => <code>{name}</code>, Value: ([, value]) => <span class="wrap">{value}</span> }}
      empty="None."
    />
  );
}
