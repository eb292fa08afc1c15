/** The parts of the API's replies that more than one page reads. Times are nanoseconds unless they are text. */

export interface Page<T> {
  Total: number;
  Rows: T[];
}

export interface JobKey {
  ID: string;
  Namespace: string;
}

export interface Counts {
  Queued: number;
  Starting: number;
  Running: number;
  Complete: number;
  Failed: number;
  Lost: number;
  Unknown: number;
}

export interface JobCard extends JobKey {
  Kind: string;
  Health: string;
  Desired: number;
  Counts: Counts;
  Children: { Pending: number; Running: number; Dead: number };
  SubmitTime: number;
}

interface Preferences {
  Affinities: unknown[] | null;
  Spreads?: unknown[] | null;
}

export interface Task extends Preferences {
  Name: string;
  Driver: string;
  Resources: { CPU: number; MemoryMB: number };
  Actions?: { Name: string }[] | null;
}

export interface Group extends Preferences {
  Name: string;
  Count: number;
  MaxRunDuration?: number;
  Tasks: Task[];
}

export interface Job extends JobKey, Preferences {
  StatusDescription: string;
  Gang?: boolean;
  After?: { Job: string; Status: string }[];
  ParentID: string;
  Type: string;
  Priority: number;
  Datacenters: string[];
  NodePool: string;
  Version: number;
  Stable: boolean;
  Stop: boolean;
  Dispatched: boolean;
  SubmitTime: number;
  JobModifyIndex: number;
  Meta: Record<string, string> | null;
  VersionTag: { Name: string } | null;
  Periodic: { Spec: string; Specs: string[] | null; TimeZone: string; KeepRuns?: number } | null;
  ParameterizedJob: {
    Payload: string;
    MetaRequired: string[] | null;
    MetaOptional: string[] | null;
    MaxRunning?: number;
    KeepRuns?: number;
  } | null;
  TaskGroups: Group[];
}

export interface PlacementFailure {
  NodesEvaluated: number;
  NodesAvailable: Record<string, number> | null;
  NodePool: string;
  ConstraintFiltered: Record<string, number> | null;
  DimensionExhausted: Record<string, number> | null;
  QuotaExhausted: string[] | null;
  Gang?: string;
  CoalescedFailures: number;
}

export type PlacementFailures = Record<string, PlacementFailure>;

export interface Evaluation {
  ID: string;
  Namespace: string;
  JobID: string;
  TriggeredBy: string;
  Status: string;
  StatusDescription: string;
  FailedTGAllocs: PlacementFailures | null;
  CreateTime: number;
}

export interface DeploymentGroup {
  DesiredTotal: number;
  DesiredCanaries: number;
  PlacedAllocs: number;
  HealthyAllocs: number;
  UnhealthyAllocs: number;
  Promoted: boolean;
  AutoRevert: boolean;
}

export interface Deployment {
  ID: string;
  Namespace: string;
  JobID: string;
  JobVersion: number;
  Status: string;
  StatusDescription: string;
  TaskGroups: Record<string, DeploymentGroup>;
  CreateTime: number;
}

export interface TaskState {
  State: string;
  Failed: boolean;
  Restarts: number;
  StartedAt: string | null;
  Events: { Type: string; Time: number; DisplayMessage: string }[] | null;
}

export interface AllocationStub {
  ID: string;
  Name: string;
  Namespace: string;
  JobID: string;
  JobVersion: number;
  TaskGroup: string;
  NodeID: string;
  NodeName: string;
  DesiredStatus: string;
  DesiredDescription: string;
  ClientStatus: string;
  TaskStates: Record<string, TaskState> | null;
  DeploymentStatus: { Healthy: boolean | null; Canary: boolean } | null;
  NextAllocation: string;
  CreateTime: number;
  ModifyTime: number;
}

export interface Usage {
  CpuUsed: number;
  CpuTotal: number;
  MemoryUsed: number;
  MemoryTotal: number;
}

export interface NodeCard extends Usage {
  ID: string;
  Name: string;
  Datacenter: string;
  NodePool: string;
  NodeClass: string;
  Health: string;
  Allocations: number;
  Jobs: (JobKey & { Allocations: number; Memory: number })[];
}

export interface ServiceInstance {
  ID: string;
  ServiceName: string;
  Namespace: string;
  JobID: string;
  AllocID: string;
  NodeID: string;
  Datacenter: string;
  Address: string;
  Port: number;
  CheckStatus?: string;
  Tags: string[] | null;
}

export interface Diff {
  Type: "None" | "Added" | "Deleted" | "Edited";
  Name?: string;
  Annotations?: string[] | null;
  Fields?: { Type: Diff["Type"]; Name: string; Old: string; New: string; Annotations: string[] | null }[] | null;
  Objects?: Diff[] | null;
  TaskGroups?: Diff[] | null;
  Tasks?: Diff[] | null;
  Updates?: Record<string, number> | null;
}
