const numbers = new Intl.NumberFormat("en");

export function number(value: number): string {
  return numbers.format(value);
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

function scaled(value: number, step: number, units: string[]): string {
  const power = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log(Math.max(1, value)) / Math.log(step))));
  const shown = value / step ** power;
  return `${number(Number(shown.toFixed(shown < 10 && power > 0 ? 1 : 0)))} ${units[power]}`;
}

export function bytes(value: number): string {
  return scaled(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]);
}

export function mebibytes(value: number): string {
  return bytes(value * 2 ** 20);
}

export function megahertz(value: number): string {
  return scaled(value, 1000, ["MHz", "GHz", "THz"]);
}

/** Takes nanoseconds, as the API gives them. */
export function duration(nanoseconds: number): string {
  return scaled(nanoseconds / 1e9, 60, ["s", "min", "h"]);
}

export function short(id: string): string {
  return id.slice(0, 8);
}

export function hostPort(host: string, port: number): string {
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** The API writes an empty map as null. */
export function entries<T>(map: Record<string, T> | null | undefined): [string, T][] {
  return Object.entries(map ?? {}).sort(([a], [b]) => a.localeCompare(b));
}
