import { Page, Tabs } from "../kit/Page";
import { Policies } from "./Policies";
import { Roles } from "./Roles";
import { Tokens } from "./Tokens";

export function AccessPage({ tab }: { tab?: string }) {
  return (
    <Page title="Access">
      <Tabs
        base="/ui/administration"
        current={tab}
        tabs={[
          { name: "tokens", title: "Tokens", show: () => <Tokens /> },
          { name: "roles", title: "Roles", show: () => <Roles /> },
          { name: "policies", title: "Policies", show: () => <Policies /> },
        ]}
      />
    </Page>
  );
}
