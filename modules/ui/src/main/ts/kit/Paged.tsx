import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { withQuery } from "../api/http";
import { useLive } from "../api/live";
import type { Page } from "../api/model";
import { useMay } from "../api/rights";
import { useParams } from "../shell/router";
import { number } from "./format";
import { Loaded } from "./Loaded";

interface PagedProps<T> {
  /** A list that the server filters and cuts into pages. */
  url: string;
  size?: number;
  children(rows: T[]): ComponentChildren;
}

export function Paged<T>({ url, size = 50, children }: PagedProps<T>) {
  const [params, change] = useParams();
  const page = Math.max(1, Number.parseInt(params.page ?? "", 10) || 1);
  const offset = (page - 1) * size;
  const live = useLive<Page<T>>(withQuery(url, { offset, limit: size }));
  return (
    <Loaded live={live}>
      {({ Total, Rows }) => (
        <>
          {children(Rows)}
          {(Total > size || page > 1) && (
            <nav class="pager" aria-label="Pages">
              <span>
                {number(Math.min(offset + 1, Total))}–{number(Math.min(offset + size, Total))} of {number(Total)}
              </span>
              <button
                type="button"
                disabled={page === 1}
                onClick={() => change({ page: Math.min(page - 1, Math.ceil(Total / size)) })}
              >
                Previous
              </button>
              <button type="button" disabled={offset + size >= Total} onClick={() => change({ page: page + 1 })}>
                Next
              </button>
            </nav>
          )}
        </>
      )}
    </Loaded>
  );
}

/** Sets the parameter `q`, once typing pauses. */
export function Search({ label }: { label: string }) {
  const [{ q = "" }, change] = useParams();
  const [text, setText] = useState(q);
  useLayoutEffect(() => setText(q), [q]);
  useEffect(() => {
    const timer = setTimeout(() => text !== q && change({ q: text, page: undefined }), 150);
    return () => clearTimeout(timer);
  });
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={text}
      onInput={(event) => setText(event.currentTarget.value)}
    />
  );
}

/** Sets the parameter of this name. */
export function Filter({ name, options }: { name: string; options: readonly string[] }) {
  const [params, change] = useParams();
  const value = options.find((option) => option === params[name]) ?? "";
  return (
    <select
      aria-label={`Filter by ${name}`}
      value={value}
      onChange={(event) => change({ [name]: event.currentTarget.value, page: undefined })}
    >
      <option value="">Any {name}</option>
      {options.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  );
}

export function NamespaceFilter() {
  const { namespaces } = useMay();
  return namespaces.length > 1 ? <Filter name="namespace" options={namespaces} /> : null;
}
