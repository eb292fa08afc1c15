import { region, token } from "../api/http";
import { useLive } from "../api/live";
import { useMay } from "../api/rights";
import { useStore } from "../api/store";
import icon from "../icon.svg";
import { links } from "./links";
import { navigate, useSegments } from "./router";
import { theme } from "./theme";

/** The agent's `ui` block. */
interface Settings {
  Region: string;
  Label: Partial<Record<"text" | "background_color" | "text_color", string>>;
  Links: Record<string, string>;
}

const HOUR_MS = 3_600_000;

export function Navigation() {
  const may = useMay();
  const [section = ""] = useSegments();
  const settings = useLive<Settings>("/ui/settings.json", { everyMs: HOUR_MS }).data;
  const sections: [string, string, boolean][] = [
    ["", "Overview", true],
    ["jobs", "Jobs", may.in("*", "list-jobs")],
    ["allocations", "Allocations", may.in("*", "read-job")],
    ["evaluations", "Evaluations", may.in("*", "read-job")],
    ["services", "Services", may.in("*", "read-job")],
    ["variables", "Variables", may.in("*", "variables")],
    ["clients", "Nodes", may.cluster("node-read")],
    ["topology", "Fleet map", may.cluster("node-read")],
    ["servers", "Servers", may.cluster("node-read")],
    ["quotas", "Quotas", may.cluster("quota-read")],
    ["administration", "Access", may.aclsEnabled && may.manage],
  ];
  return (
    <header class="sidebar">
      <a class="brand" href="/ui/">
        <img src={icon} alt="" width="26" height="26" />
        Caravan
      </a>
      {settings?.Label.text && (
        <span
          class="label"
          style={{ backgroundColor: settings.Label.background_color, color: settings.Label.text_color }}
        >
          {settings.Label.text}
        </span>
      )}
      <nav aria-label="Sections">
        {sections
          .filter(([, , offered]) => offered)
          .map(([name, title]) => (
            <a key={name} href={`/ui/${name}`} aria-current={name === section ? "page" : undefined}>
              {title}
            </a>
          ))}
        {Object.entries(settings?.Links ?? {}).map(([title, url]) => (
          <a key={title} href={url} rel="noreferrer">
            {title} ↗
          </a>
        ))}
      </nav>
      <div class="preferences">
        <Regions own={settings?.Region} />
        <select aria-label="Theme" value={useStore(theme)} onChange={(event) => theme.set(event.currentTarget.value)}>
          <option value="">System theme</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
        {may.aclsEnabled && (
          <a class="button" href={links.signIn}>
            {token.value ? "Your token" : "Sign in"}
          </a>
        )}
      </div>
    </header>
  );
}

function Regions({ own }: { own?: string }) {
  const regions = useLive<string[]>("/v1/regions", { everyMs: 30_000 }).data ?? [];
  if (regions.length < 2) return null;
  const choose = (name: string) => {
    region.set(name === own ? "" : name);
    navigate("/ui/");
  };
  return (
    <select aria-label="Region" value={region.value || own} onChange={(event) => choose(event.currentTarget.value)}>
      {regions.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
