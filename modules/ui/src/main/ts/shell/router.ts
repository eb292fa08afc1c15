import { options, type VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { inRegion, type Query, region, regionInAddress, withQuery } from "../api/http";
import { Store, useStore } from "../api/store";

const here = new Store(new URL(location.href));
let hasUnsavedText = false;

export function navigate(to: string, how: "push" | "replace" = "push"): void {
  const url = new URL(to, location.href);
  url.searchParams.delete("region");
  const changesPage = url.pathname !== location.pathname;
  history[`${how}State`](null, "", inRegion(url.pathname + url.search));
  here.set(new URL(location.href));
  if (changesPage && how === "push") scrollTo(0, 0);
}

/** Makes every plain link within the UI change the page without loading it anew. */
export function followLinks(): void {
  // Opened in a new tab, a link with no region would show a job of the same name in another.
  options.vnode = ({ type, props }: VNode<{ href?: string }>) => {
    if (type === "a" && props.href?.startsWith("/ui") && !/[?&]region=/.test(props.href))
      props.href = inRegion(props.href);
  };
  addEventListener("popstate", () => {
    region.set(regionInAddress());
    here.set(new URL(location.href));
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    const isPlain = event.button === 0 && !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
    if (!isPlain || !link?.getAttribute("href")?.startsWith("/ui")) return;
    event.preventDefault();
    if (!hasUnsavedText || confirm("Leave this page, and lose your edits?")) navigate(link.href);
  });
}

/** While there are edits, a link, a reload or closing the tab asks first. */
export function useUnsavedText(isEdited: boolean): void {
  useLayoutEffect(() => {
    if (!isEdited) return;
    const ask = (event: Event) => event.preventDefault();
    hasUnsavedText = true;
    addEventListener("beforeunload", ask);
    return () => {
      hasUnsavedText = false;
      removeEventListener("beforeunload", ask);
    };
  }, [isEdited]);
}

/** The path after /ui, decoded. */
export function useSegments(): string[] {
  return useStore(here).pathname.split("/").slice(2).filter(Boolean).map(decoded);
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** Filters and pages live in the address, so that any view can be linked to. */
export function useParams(): [Partial<Record<string, string>>, (changed: Query) => void] {
  const url = useStore(here);
  const params = Object.fromEntries(url.searchParams);
  return [params, (changed) => navigate(withQuery(url.pathname, { ...params, ...changed }), "replace")];
}
