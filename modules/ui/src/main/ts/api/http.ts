import { remembered, Store } from "./store";

export const token = remembered("caravan.token");

/** Empty for the region of the agent that serves the page. */
export const region = new Store(regionInAddress());

export function regionInAddress(): string {
  return new URLSearchParams(location.search).get("region") ?? "";
}

export type Query = Record<string, string | number | boolean | undefined>;

/** The agent answered, and refused. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, reason: string) {
    super(reason.trim() || `The agent answered with status ${status}.`);
    this.status = status;
  }
}

/** A template tag that escapes each value as one segment of a path. */
export function path(fixed: TemplateStringsArray, ...values: (string | number)[]): string {
  return String.raw(fixed, ...values.map(encodeURIComponent));
}

export function withQuery(base: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${base}${base.includes("?") ? "&" : "?"}${text}` : base;
}

export function inRegion(url: string): string {
  return withQuery(url, { region: region.value });
}

interface Options {
  method?: string;
  body?: string;
  signal?: AbortSignal;
  /** In place of the token that the user signed in with. */
  secret?: string;
  /** A status other than success that still brings an answer. */
  accept?: number;
}

export async function send(url: string, { secret = token.value, accept, ...init }: Options = {}): Promise<Response> {
  const response = await fetch(inRegion(url), { ...init, headers: secret ? { "X-Nomad-Token": secret } : {} });
  if (!response.ok && response.status !== accept) throw new ApiError(response.status, await response.text());
  return response;
}

async function json<T>(url: string, options: Options): Promise<T> {
  return JSON.parse((await (await send(url, options)).text()) || "null");
}

export function get<T>(url: string, options: Options = {}): Promise<T> {
  return json(url, options);
}

/** A string is sent as it is, as JSON that is already written. */
export function put<T = unknown>(url: string, body: object | string = {}, options: Options = {}): Promise<T> {
  return json(url, { ...options, method: "PUT", body: typeof body === "string" ? body : JSON.stringify(body) });
}

export function remove(url: string): Promise<unknown> {
  return json(url, { method: "DELETE" });
}

export function reasonOf(error: unknown): string {
  if (error instanceof TypeError) return "The agent cannot be reached.";
  return error instanceof Error ? error.message : String(error);
}

export function sleep(millis: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, millis));
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
