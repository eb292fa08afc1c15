import { path } from "../api/http";

/** The addresses of pages. Where Nomad's UI has the page, they are the same. */
export const links = {
  job: (id: string, namespace: string) => path`/ui/jobs/${id}@${namespace}`,
  allocation: (id: string) => path`/ui/allocations/${id}`,
  node: (id: string) => path`/ui/clients/${id}`,
  service: (name: string, namespace: string) => path`/ui/services/${name}@${namespace}`,
  variable: (name: string, namespace: string) => path`/ui/variables/var/${name}@${namespace}`,
  signIn: "/ui/settings/tokens",
};

/** Takes NAME@NAMESPACE apart. A name may hold an @, and a namespace may not. */
export function qualified(text: string, otherwise = "default"): { name: string; namespace: string } {
  const [, name, namespace] = /^(.*)@([\w-]+)$/s.exec(text) ?? [];
  return { name: name ?? text, namespace: namespace ?? otherwise };
}
