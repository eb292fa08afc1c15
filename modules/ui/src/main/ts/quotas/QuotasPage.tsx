import { useLive } from "../api/live";
import { mebibytes, megahertz, number } from "../kit/format";
import { Loaded } from "../kit/Loaded";
import { Meter, Tags } from "../kit/marks";
import { Page } from "../kit/Page";
import { Table } from "../kit/Table";

type Resource = "CPU" | "Cores" | "MemoryMB" | "MemoryMaxMB";

interface Limit {
  Hash: string;
  RegionLimit: Record<Resource, number>;
}

interface Quota {
  Name: string;
  Description: string;
  Limits: Limit[];
}

interface Usage {
  Name: string;
  Used: Record<string, Limit>;
}

/** The quotas, and what is used of them in the region that is shown. */
export function QuotasPage() {
  const usages = useLive<Usage[]>("/v1/quota-usages").data;
  const namespaces = useLive<{ Name: string; Quota: string }[]>("/v1/namespaces").data ?? [];
  const share = (resource: Resource, format: (value: number) => string) => (quota: Quota) => {
    const usage = usages?.find((each) => each.Name === quota.Name);
    if (!usage) return null;
    const limit = quota.Limits.find((each) => each.Hash in usage.Used);
    if (!limit) return "No limit here";
    const used = usage.Used[limit.Hash]?.RegionLimit[resource] ?? 0;
    const total = limit.RegionLimit[resource];
    return total === 0 ? `${format(used)}, no limit` : <Meter used={used} total={Math.max(0, total)} format={format} />;
  };
  return (
    <Page title="Quotas">
      <Loaded live={useLive<Quota[]>("/v1/quotas")}>
        {(quotas) => (
          <Table
            label="Quotas"
            rows={quotas}
            rowKey={(quota) => quota.Name}
            columns={{
              Quota: (quota) => <strong>{quota.Name}</strong>,
              Description: (quota) => quota.Description,
              Namespaces: (quota) => (
                <Tags tags={namespaces.filter((each) => each.Quota === quota.Name).map((each) => each.Name)} />
              ),
              CPU: share("CPU", megahertz),
              Cores: share("Cores", number),
              Memory: share("MemoryMB", mebibytes),
              "Memory max": share("MemoryMaxMB", mebibytes),
            }}
            empty={
              <>
                No quotas. <code>caravan quota init</code> writes one to start from.
              </>
            }
          />
        )}
      </Loaded>
    </Page>
  );
}
