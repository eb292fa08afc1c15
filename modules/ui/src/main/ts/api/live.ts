import { useEffect, useState } from "preact/hooks";
import { ApiError, get, sleep } from "./http";
import { changes, connection } from "./pulse";

/** With neither, it is still loading. */
export interface Live<T> {
  data?: T;
  error?: unknown;
}

interface Options {
  /** For what changes outside the cluster's state, such as a node's figures. */
  everyMs?: number;
  accept?: number;
}

/** Reads a URL now, and again after each change to the cluster. With no URL it reads nothing. */
export function useLive<T>(url: string | undefined, { everyMs, accept }: Options = {}): Live<T> {
  const [result, setResult] = useState<Live<T> & { url?: string }>({});
  useEffect(() => {
    if (url === undefined) return;
    const ended = new AbortController();
    let busy = false;
    let due = false;
    const read = async () => {
      due = true;
      if (busy || document.hidden) return;
      busy = true;
      while (due && !ended.signal.aborted) {
        due = false;
        const began = performance.now();
        try {
          setResult({ url, data: await get<T>(url, { signal: ended.signal, accept }) });
        } catch (error) {
          // The banner tells of an outage, and meanwhile old data is better than none.
          const isOutage = !(error instanceof ApiError) || (error.status >= 500 && connection.value !== "live");
          if (!ended.signal.aborted)
            setResult((old) => (isOutage && old.url === url && old.data ? old : { url, error }));
        }
        // A slow answer is asked for less often, so that open pages cannot keep a server busy.
        if (due) await sleep(Math.min(3 * (performance.now() - began), 3000));
      }
      busy = false;
    };
    void read();
    document.addEventListener("visibilitychange", () => due && read(), { signal: ended.signal });
    const stops = [connection.listen(read), everyMs ? repeat(read, everyMs) : changes.listen(read)];
    return () => {
      ended.abort();
      for (const stop of stops) stop();
    };
  }, [url, everyMs, accept]);
  // Another page or filter of the same list keeps the old rows until the new ones come, so nothing flickers.
  return url !== undefined && result.url?.split("?")[0] === url.split("?")[0] ? result : {};
}

function repeat(action: () => void, everyMs: number): () => void {
  const timer = setInterval(action, everyMs);
  return () => clearInterval(timer);
}
