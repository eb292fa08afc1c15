import { path, withQuery } from "../api/http";
import { useLive } from "../api/live";
import type { ServiceInstance } from "../api/model";
import { useMay } from "../api/rights";
import { hostPort, number, short } from "../kit/format";
import { Loaded } from "../kit/Loaded";
import { Badge, Tags } from "../kit/marks";
import { Page } from "../kit/Page";
import { NamespaceFilter, Paged, Search } from "../kit/Paged";
import { Table } from "../kit/Table";
import { links } from "../shell/links";
import { useParams } from "../shell/router";

interface Service {
  Name: string;
  Namespace: string;
  Tags: string[];
  Instances: number;
}

const SHOWN_INSTANCES = 200;

export function ServicesPage() {
  const [{ q, namespace }] = useParams();
  const showsNamespace = useMay().namespaces.length > 1;
  return (
    <Page title="Services">
      <div class="stack">
        <div class="row">
          <Search label="Search services" />
          <NamespaceFilter />
        </div>
        <Paged<Service> url={withQuery("/v1/internal/ui/services", { q, namespace: namespace ?? "*" })}>
          {(services) => (
            <Table
              label="Services"
              rows={services}
              rowKey={(service) => `${service.Namespace} ${service.Name}`}
              columns={{
                Service: (service) => <a href={links.service(service.Name, service.Namespace)}>{service.Name}</a>,
                Namespace: showsNamespace && ((service) => service.Namespace),
                Instances: (service) => number(service.Instances),
                Tags: (service) => <Tags tags={service.Tags} />,
              }}
              empty={q ? "No service matches." : 'No service with provider = "nomad" is running.'}
            />
          )}
        </Paged>
      </div>
    </Page>
  );
}

export function ServicePage({ name, namespace }: { name: string; namespace: string }) {
  return (
    <Page title={name} trail={[["Services", "/ui/services"]]}>
      <Instances url={withQuery(path`/v1/service/${name}`, { namespace, per_page: SHOWN_INSTANCES + 1 })} />
    </Page>
  );
}

export function Instances({ url }: { url: string }) {
  return (
    <Loaded live={useLive<ServiceInstance[] | null>(url)}>
      {(instances) => (
        <>
          <Table
            label="Instances"
            rows={instances?.slice(0, SHOWN_INSTANCES) ?? []}
            rowKey={(instance) => instance.ID}
            columns={{
              Service: (instance) => (
                <a href={links.service(instance.ServiceName, instance.Namespace)}>{instance.ServiceName}</a>
              ),
              Address: (instance) => <code>{hostPort(instance.Address, instance.Port)}</code>,
              Checks: (instance) => (instance.CheckStatus ? <Badge status={instance.CheckStatus} /> : "none"),
              Job: (instance) => <a href={links.job(instance.JobID, instance.Namespace)}>{instance.JobID}</a>,
              Allocation: (instance) => (
                <a href={links.allocation(instance.AllocID)}>
                  <code>{short(instance.AllocID)}</code>
                </a>
              ),
              Datacenter: (instance) => instance.Datacenter,
              Tags: (instance) => <Tags tags={instance.Tags} />,
            }}
            empty="No instance is registered."
          />
          {(instances?.length ?? 0) > SHOWN_INSTANCES && <small>These are the first {SHOWN_INSTANCES}.</small>}
        </>
      )}
    </Loaded>
  );
}
