import { useLive } from "../api/live";
import { useMay } from "../api/rights";
import { count, hostPort, number } from "../kit/format";
import { Loaded } from "../kit/Loaded";
import { Badge, Time } from "../kit/marks";
import { Card, Page } from "../kit/Page";
import { Table } from "../kit/Table";

interface Member {
  Name: string;
  Addr: string;
  Port: number;
  Status: string;
  Tags: Partial<Record<string, string>>;
}

interface Health {
  Healthy: boolean;
  FailureTolerance: number;
  Servers: {
    ID: string;
    Name: string;
    Address: string;
    Leader: boolean;
    Voter: boolean;
    Healthy: boolean;
    LastContact: string;
    LastTerm: number;
    LastIndex: number;
    StableSince: string;
  }[];
}

const UNHEALTHY = 429;

export function ServersPage() {
  const members = useLive<{ Members: Member[] }>("/v1/agent/members", { everyMs: 3000 });
  return (
    <Page title="Servers">
      <div class="stack">
        {useMay().cluster("operator-read") && <Raft />}
        <Card title="All regions">
          <Loaded live={members}>
            {({ Members }) => (
              <Table
                label="Members"
                rows={Members}
                rowKey={(member) => member.Name}
                columns={{
                  Server: (member) => member.Name,
                  Status: (member) => <Badge status={member.Status} />,
                  Region: (member) => member.Tags.region,
                  Datacenter: (member) => member.Tags.dc,
                  "Gossip address": (member) => <code>{hostPort(member.Addr, member.Port)}</code>,
                  "Feature level": (member) => member.Tags.features,
                }}
                empty="None."
              />
            )}
          </Loaded>
        </Card>
      </div>
    </Page>
  );
}

function Raft() {
  return (
    <Card title="Raft health">
      <Loaded live={useLive<Health>("/v1/operator/autopilot/health", { everyMs: 3000, accept: UNHEALTHY })}>
        {({ Healthy, FailureTolerance, Servers }) => (
          <>
            <p class={`notice ${!Healthy ? "bad" : FailureTolerance > 0 ? "good" : "warn"}`}>
              {Healthy ? "Every server is healthy." : "Not every server is healthy."}{" "}
              {FailureTolerance > 0
                ? `The region can lose ${count(FailureTolerance, "server")}.`
                : "The region cannot spare a server."}
            </p>
            <Table
              label="Raft peers"
              rows={Servers}
              rowKey={(server) => server.ID}
              columns={{
                Server: (server) => server.Name,
                Role: (server) => <Badge status={server.Leader ? "leader" : server.Voter ? "voter" : "non-voter"} />,
                Health: (server) => <Badge status={server.Healthy ? "healthy" : "unhealthy"} />,
                Since: (server) => <Time at={server.StableSince} />,
                Address: (server) => <code>{server.Address}</code>,
                "Last contact": (server) => server.LastContact,
                Term: (server) => number(server.LastTerm),
                "Log index": (server) => number(server.LastIndex),
              }}
              empty="None."
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}
