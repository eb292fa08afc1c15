import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface PageProps {
  title: string;
  /** The pages that lead to this one, as titles and addresses. */
  trail?: [string, string][];
  status?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, trail, status, actions, children }: PageProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · Caravan`;
    // The link that led here is gone, and a keyboard would otherwise start again from the top.
    if (document.activeElement === document.body && history.length > 1) heading.current?.focus({ preventScroll: true });
  }, [title]);
  return (
    <>
      <div class="heading">
        <div>
          {trail && (
            <nav class="trail" aria-label="Trail">
              {trail.map(([name, href]) => (
                <a key={href} href={href}>
                  {name}
                </a>
              ))}
            </nav>
          )}
          <div class="row">
            <h1 ref={heading} tabIndex={-1}>
              {title}
            </h1>
            {status}
          </div>
        </div>
        <div class="row">{actions}</div>
      </div>
      {children}
    </>
  );
}

export function Card({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card" aria-label={title}>
      <div class="card-heading">
        <h2>{title}</h2>
        <div class="row">{actions}</div>
      </div>
      {children}
    </section>
  );
}

export interface Tab {
  /** The last segment of its address, which is empty for the first. */
  name: string;
  title: string;
  offered?: boolean;
  show(): ComponentChildren;
}

export function Tabs({
  base,
  search = "",
  current,
  tabs,
}: {
  base: string;
  search?: string;
  current?: string;
  tabs: Tab[];
}) {
  const offered = tabs.filter((tab) => tab.offered ?? true);
  const shown = offered.find((tab) => tab.name === current) ?? offered[0];
  return (
    <>
      <nav class="tabs" aria-label="Views">
        {offered.map((tab) => (
          <a
            key={tab.name}
            href={`${base}${tab.name && "/"}${tab.name}${search}`}
            aria-current={tab === shown ? "page" : undefined}
          >
            {tab.title}
          </a>
        ))}
      </nav>
      <div class="stack" key={shown?.name}>
        {shown?.show()}
      </div>
    </>
  );
}

/** Those with nothing to say are left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }) {
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
