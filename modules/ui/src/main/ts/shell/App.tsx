import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import { ApiError, region, token } from "../api/http";
import { useLive } from "../api/live";
import { connection } from "../api/pulse";
import { NO_RIGHTS, type Rights, RightsContext } from "../api/rights";
import { useStore } from "../api/store";
import { Failure, Loading } from "../kit/Loaded";
import { Toasts } from "../kit/Toasts";
import { links } from "./links";
import { Navigation } from "./Navigation";
import { Pages } from "./Pages";
import { useSegments } from "./router";

export function App() {
  // Nothing that one token or region showed is kept for the next.
  return (
    <>
      <Shell key={`${useStore(region)} ${useStore(token)}`} />
      <Toasts />
    </>
  );
}

function Shell() {
  const rights = useLive<Rights>("/v1/internal/ui/rights?stale");
  const isRefused = rights.error instanceof ApiError && rights.error.status === 403;
  // A passing error must not take down the page, and with it what is being typed there.
  const known = useRef<Rights>();
  known.current = isRefused ? NO_RIGHTS : (rights.data ?? known.current);
  const page = useSegments().join("/");
  return (
    <RightsContext.Provider value={known.current ?? NO_RIGHTS}>
      <a class="skip" href="#content">
        Skip to the content
      </a>
      <Navigation />
      <main id="content" tabIndex={-1}>
        <Outage />
        {isRefused && (
          <p class="notice warn" role="alert">
            Your token has expired or was deleted. <a href={links.signIn}>Sign in again</a>
          </p>
        )}
        {known.current ? <Guarded page={page} /> : rights.error ? <Failure error={rights.error} /> : <Loading />}
      </main>
    </RightsContext.Provider>
  );
}

/** A fault in one page leaves the navigation working, and is forgotten on the next. */
function Guarded({ page }: { page: string }) {
  const [fault, retry] = useErrorBoundary((error) => console.error(error));
  useEffect(() => retry(), [page]);
  return fault ? <Failure error={new Error(`This page could not be shown: ${fault}`)} /> : <Pages />;
}

function Outage() {
  const state = useStore(connection);
  if (state === "live") return null;
  return (
    <p class="notice bad outage" role="alert">
      {state === "lost" ? "The connection to the agent is lost." : "The cluster has no leader."} What you see may be out
      of date. Trying again…
    </p>
  );
}
