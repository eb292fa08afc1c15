import { AccessPage } from "../access/AccessPage";
import { SignInPage } from "../access/SignInPage";
import { AllocationList } from "../allocations/AllocationList";
import { AllocationPage } from "../allocations/AllocationPage";
import { EditorPage } from "../editor/EditorPage";
import { EvaluationsPage } from "../jobs/Evaluations";
import { JobsPage } from "../jobs/JobList";
import { JobPage } from "../jobs/JobPage";
import { Empty } from "../kit/Loaded";
import { Page } from "../kit/Page";
import { FleetMap } from "../nodes/FleetMap";
import { NodePage } from "../nodes/NodePage";
import { NodesPage } from "../nodes/NodesPage";
import { OverviewPage } from "../overview/OverviewPage";
import { QuotasPage } from "../quotas/QuotasPage";
import { ServersPage } from "../servers/ServersPage";
import { ServicePage, ServicesPage } from "../services/Services";
import { VariablePage } from "../variables/VariablePage";
import { VariablesPage } from "../variables/VariablesPage";
import { qualified } from "./links";
import { useParams, useSegments } from "./router";

/** Picks the page that the address names. */
export function Pages() {
  const [section, id, ...rest] = useSegments();
  const [{ namespace }] = useParams();
  switch (section) {
    case undefined:
      return <OverviewPage />;
    case "jobs": {
      if (id === undefined) return <JobsPage />;
      if (id === "run") return <EditorPage />;
      const { name, namespace: within } = qualified(id, namespace);
      const job = { ID: name, Namespace: within };
      const key = `${name}@${within}`;
      return rest[0] === "edit" ? <EditorPage key={key} job={job} /> : <JobPage key={key} job={job} tab={rest[0]} />;
    }
    case "allocations":
      if (id !== undefined) return <AllocationPage key={id} id={id} rest={rest} />;
      return (
        <Page title="Allocations">
          <AllocationList />
        </Page>
      );
    case "evaluations":
      return <EvaluationsPage />;
    case "clients":
      return id === undefined ? <NodesPage /> : <NodePage key={id} id={id} tab={rest[0]} />;
    case "topology":
      return <FleetMap />;
    case "quotas":
      return <QuotasPage />;
    case "servers":
      return <ServersPage />;
    case "services":
      return id === undefined ? <ServicesPage /> : <ServicePage key={id} {...qualified(id)} />;
    case "variables":
      if (id === "new") return <VariablePage key="new" />;
      if (id === "var") return <VariablePage key={rest.join("/")} existing={qualified(rest.join("/"))} />;
      return <VariablesPage prefix={rest.join("/")} />;
    case "administration":
      return <AccessPage tab={id} />;
    case "settings":
      return <SignInPage />;
    default:
      return (
        <Page title="No such page">
          <Empty>
            Nothing is at this address. <a href="/ui/">Go to the overview</a>
          </Empty>
        </Page>
      );
  }
}
