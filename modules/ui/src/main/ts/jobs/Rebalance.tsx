import { useEffect, useState } from "preact/hooks";
import { put } from "../api/http";
import type { Live } from "../api/live";
import type { Job } from "../api/model";
import { Action } from "../kit/Action";
import { Loaded } from "../kit/Loaded";
import { Table } from "../kit/Table";
import { jobUrl } from "./urls";

interface Moves {
  Moves: { AllocID: string; Name: string; FromNodeName: string; ToNodeName: string }[];
}

/** Without a spread or an affinity, no node is wanted more than another. */
export function hasPreferences(job: Job): boolean {
  const groups = job.TaskGroups;
  return (
    [job, ...groups].some((part) => part.Spreads?.length) ||
    [job, ...groups, ...groups.flatMap((group) => group.Tasks)].some((part) => part.Affinities?.length)
  );
}

export function Rebalance({ job }: { job: Job }) {
  const url = jobUrl(job, "/rebalance");
  return (
    <Action label="Rebalance" question={`Rebalance ${job.ID}?`} done="The moves have begun." run={() => put(url)}>
      <DryRun url={url} />
    </Action>
  );
}

function DryRun({ url }: { url: string }) {
  const [plan, setPlan] = useState<Live<Moves>>({});
  useEffect(() => {
    put<Moves>(url, { DryRun: true }).then(
      (data) => setPlan({ data }),
      (error) => setPlan({ error }),
    );
  }, [url]);
  return (
    <Loaded live={plan}>
      {({ Moves }) => (
        <Table
          label="Moves"
          rows={Moves}
          rowKey={(move) => move.AllocID}
          columns={{
            Allocation: (move) => move.Name,
            From: (move) => move.FromNodeName,
            To: (move) => move.ToNodeName,
          }}
          empty="Nothing would move: the job is as balanced as the nodes allow."
        />
      )}
    </Loaded>
  );
}
