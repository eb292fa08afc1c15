import { region, send, sleep, withQuery } from "./http";
import { Store } from "./store";

export const connection = new Store<"live" | "lost" | "leaderless">("live");

/** Rises whenever what a page shows may be out of date. */
export const changes = new Store(0);

const LEAST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 4000;

export function refresh(): void {
  changes.set(changes.value + 1);
}

/**
 * Keeps one blocking query open on the whole state. Browsers allow six connections to a host for all tabs together, so
 * a query for each thing shown would soon starve them. A hidden tab holds none.
 */
export async function keepPulse(): Promise<never> {
  let index = "";
  let pause = LEAST_PAUSE_MS;
  let waiting = new AbortController();
  const restart = () => waiting.abort();
  document.addEventListener("visibilitychange", restart);
  region.listen(restart);
  for (;;) {
    waiting = new AbortController();
    try {
      if (!document.hidden) {
        const wait = connection.value === "live" ? "20s" : "1s";
        const signal = AbortSignal.any([waiting.signal, AbortSignal.timeout(30_000)]);
        const { headers } = await send(withQuery("/v1/internal/ui/pulse?stale", { index, wait }), {
          signal,
          secret: "",
        });
        const seen = index;
        index = headers.get("X-Nomad-Index") ?? "";
        connection.set(headers.get("X-Nomad-KnownLeader") === "true" ? "live" : "leaderless");
        if (index !== seen) refresh();
      }
      pause = LEAST_PAUSE_MS;
    } catch {
      index = "";
      if (!waiting.signal.aborted) {
        connection.set("lost");
        pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
      }
    }
    await sleep(pause);
  }
}
