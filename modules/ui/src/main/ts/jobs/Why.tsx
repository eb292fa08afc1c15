import { useLive } from "../api/live";
import type { Job } from "../api/model";
import { number } from "../kit/format";
import { Loaded } from "../kit/Loaded";
import { Tags } from "../kit/marks";
import { Card } from "../kit/Page";
import { Table } from "../kit/Table";
import { jobUrl } from "./urls";

interface NodeSet {
  Count: number;
  Names: string[];
  Rule: string;
  Needed: string;
  Found: string;
}

interface Findings {
  Name: string;
  Running: number;
  Unplaced: number;
  Reasons: string[];
  Nodes: NodeSet[];
  SmallestChange: string;
}

interface Diagnosis {
  Reasons: string[];
  Groups: Findings[];
  NodesHidden: boolean;
}

/** Each reading plans the job anew, so it goes by the clock and not by every change to the cluster. */
const EVERY_MS = 3000;

export function Why({ job }: { job: Job }) {
  return (
    <Loaded live={useLive<Diagnosis>(jobUrl(job, "/why"), { everyMs: EVERY_MS })}>
      {({ Reasons, Groups, NodesHidden }) => (
        <>
          {Reasons.map((reason) => (
            <p key={reason} class="notice warn">
              {reason}.
            </p>
          ))}
          {Groups.map((group) => (
            <GroupFindings key={group.Name} group={group} nodesHidden={NodesHidden} />
          ))}
        </>
      )}
    </Loaded>
  );
}

function GroupFindings({ group, nodesHidden }: { group: Findings; nodesHidden: boolean }) {
  return (
    <Card title={`Group ${group.Name}`}>
      <ul>
        <li>{number(group.Running)} running</li>
        {group.Unplaced > 0 && <li>{number(group.Unplaced)} cannot be placed</li>}
        {group.Reasons.map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
      {group.SmallestChange && <p class="notice good">{group.SmallestChange}.</p>}
      {group.Nodes.length > 0 && (
        <Table
          label={`Nodes for ${group.Name}`}
          rows={group.Nodes}
          rowKey={(_, index) => index}
          columns={{
            Nodes: (set) => number(set.Count),
            "Such as": !nodesHidden && ((set) => <Tags tags={set.Names} />),
            "First rule that fails": (set) => set.Rule || "None: it fits",
            Needed: (set) => set.Needed,
            Found: !nodesHidden && ((set) => set.Found),
          }}
          empty="None."
        />
      )}
    </Card>
  );
}
