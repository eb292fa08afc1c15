import { useMemo, useRef } from "preact/hooks";
import { path } from "../api/http";
import { useLive } from "../api/live";

interface Stats {
  Tasks: Record<
    string,
    { ResourceUsage: { CpuStats: { TotalTicks: number }; MemoryStats: { RSS: number; Usage: number } } }
  > | null;
}

export interface Sample {
  seconds: number;
  megahertz: number;
  bytes: number;
}

const SAMPLES_KEPT = 150;

/** What each task has used since the page was opened. */
export function useUsage(allocation: string | undefined): Map<string, Sample[]> {
  const stats = useLive<Stats>(allocation && path`/v1/client/allocation/${allocation}/stats`, { everyMs: 2000 }).data;
  const history = useRef(new Map<string, Sample[]>()).current;
  return useMemo(() => {
    for (const [task, { ResourceUsage: used }] of Object.entries(stats?.Tasks ?? {})) {
      const sample = {
        seconds: Date.now() / 1000,
        megahertz: used.CpuStats.TotalTicks,
        bytes: used.MemoryStats.RSS || used.MemoryStats.Usage,
      };
      history.set(task, [...(history.get(task) ?? []), sample].slice(-SAMPLES_KEPT));
    }
    return history;
  }, [stats, history]);
}
