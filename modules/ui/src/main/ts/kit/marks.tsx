import { Store, useStore } from "../api/store";
import { number } from "./format";

export type Tone = "good" | "busy" | "warn" | "bad" | "quiet";

const TONES: [Tone, string[]][] = [
  ["good", ["running", "ready", "healthy", "passing", "successful", "alive", "success", "leader", "stable"]],
  ["busy", ["starting", "pending", "deploying", "initializing", "canary", "current"]],
  [
    "warn",
    ["blocked", "degraded", "unknown", "paused", "draining", "ineligible", "disconnected", "stopping", "locked"],
  ],
  ["bad", ["failing", "failed", "failure", "lost", "down", "unhealthy", "expired"]],
];

export function Badge({ status }: { status: string }) {
  const [tone = "quiet"] = TONES.find(([, statuses]) => statuses.includes(status)) ?? [];
  return <span class={`badge ${tone}`}>{status}</span>;
}

export function Tags({ tags }: { tags: string[] | null | undefined }) {
  return (
    <span class="tags">
      {tags?.map((tag) => (
        <code key={tag}>{tag}</code>
      ))}
    </span>
  );
}

/** Parts of a whole, side by side. What they leave of it stays empty. */
export function Bar({ parts, whole }: { parts: [name: string, value: number, tone: Tone][]; whole: number }) {
  const shown = parts.filter(([, value]) => value > 0);
  const total = Math.max(
    1,
    whole,
    shown.reduce((sum, [, value]) => sum + value, 0),
  );
  const label = shown.map(([name, value]) => `${number(value)} ${name}`).join(", ") || "none";
  return (
    <span class="bar" role="img" aria-label={label} title={label}>
      {shown.map(([name, value, tone]) => (
        <span key={name} class={tone} style={{ width: `${(100 * value) / total}%` }} />
      ))}
    </span>
  );
}

export function Meter({ used, total, format }: { used: number; total: number; format(value: number): string }) {
  const percent = total > 0 ? Math.round((100 * used) / total) : 0;
  return (
    <span class="meter">
      <Bar parts={[["percent", percent, percent >= 90 ? "warn" : "busy"]]} whole={100} />
      <small>
        {format(used)} of {format(total)}
      </small>
    </span>
  );
}

const minute = new Store(0);
setInterval(() => minute.set(Date.now()), 10_000);

const relative = new Intl.RelativeTimeFormat("en", { numeric: "always", style: "narrow" });
const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** Takes nanoseconds or text, as the API gives either. */
export function Time({ at }: { at: number | string | null | undefined }) {
  useStore(minute);
  const date = new Date(typeof at === "number" ? at / 1e6 : (at ?? 0));
  if (!(date.getTime() > 0)) return null;
  const seconds = (date.getTime() - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, each]) => Math.abs(seconds) >= Math.max(each, 10)) ?? [];
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {unit && size ? relative.format(Math.trunc(seconds / size), unit) : "just now"}
    </time>
  );
}
