import type { ComponentChildren, ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ApiError, reasonOf, token } from "../api/http";
import type { Live } from "../api/live";
import { links } from "../shell/links";
import { Page } from "./Page";

export function Loading() {
  return (
    <p class="state loading" role="status">
      Loading…
    </p>
  );
}

export function Empty({ children }: { children: ComponentChildren }) {
  return <p class="state">{children}</p>;
}

export function Failure({ error }: { error: unknown }) {
  if (error instanceof ApiError && error.status === 403) {
    return (
      <Empty>
        {token.value ? "Your token does not allow this." : "This needs a token."} <a href={links.signIn}>Sign in</a>
      </Empty>
    );
  }
  return (
    <p class="notice bad" role="alert">
      {reasonOf(error)}
    </p>
  );
}

/** Shows data once it is there, and until then that it is loading or why it failed. */
export function Loaded<T>({ live, children }: { live: Live<T>; children: (data: T) => ComponentChildren }) {
  if (live.data !== undefined) return <>{children(live.data)}</>;
  return live.error ? <Failure error={live.error} /> : <Loading />;
}

/** Stands in for a page about one thing, until that is loaded. */
export function Awaited({ title, live }: { title: string; live: Live<unknown> }) {
  const isMissing = live.error instanceof ApiError && live.error.status === 404;
  return (
    <Page title={title}>
      {isMissing ? (
        <Empty>This does not exist, or has ended and been collected.</Empty>
      ) : (
        <Loaded live={live}>{() => null}</Loaded>
      )}
    </Page>
  );
}

/** A component whose code is fetched when it is first shown. */
export function onDemand<P extends object>(load: () => Promise<ComponentType<P>>): ComponentType<P> {
  return (props) => {
    const [code, setCode] = useState<Live<ComponentType<P>>>({});
    useEffect(() => {
      load().then(
        (data) => setCode({ data }),
        () => setCode({ error: new Error("This part of the UI could not be fetched. Reload the page.") }),
      );
    }, []);
    return <Loaded live={code}>{(Component) => <Component {...props} />}</Loaded>;
  };
}
