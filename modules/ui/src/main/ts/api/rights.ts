import { createContext } from "preact";
import { useContext } from "preact/hooks";

/** What the token allows, as the server works it out. */
export interface Rights {
  AclsEnabled: boolean;
  Management: boolean;
  Cluster: string[];
  /** The capabilities in each namespace that the token can see. */
  Namespaces: Record<string, string[]>;
}

export const NO_RIGHTS: Rights = { AclsEnabled: true, Management: false, Cluster: [], Namespaces: {} };

export const RightsContext = createContext(NO_RIGHTS);

export interface May {
  manage: boolean;
  aclsEnabled: boolean;
  namespaces: string[];
  cluster(right: "node-read" | "node-write" | "operator-read" | "quota-read"): boolean;
  /** Any one of the capabilities; "*" asks for any namespace. */
  in(namespace: string, ...capabilities: string[]): boolean;
}

export function useMay(): May {
  const rights = useContext(RightsContext);
  const granted = Object.entries(rights.Namespaces);
  return {
    manage: rights.Management,
    aclsEnabled: rights.AclsEnabled,
    namespaces: granted.map(([name]) => name),
    cluster: (right) => rights.Cluster.includes(right),
    in: (namespace, ...capabilities) =>
      granted.some(
        ([name, held]) => (namespace === "*" || name === namespace) && capabilities.some((one) => held.includes(one)),
      ),
  };
}
