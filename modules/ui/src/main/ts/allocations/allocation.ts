import type { AllocationStub, Job, Task } from "../api/model";

export interface Allocation extends AllocationStub {
  Job: Job;
  PreviousAllocation: string;
  ClientDescription: string;
  AllocatedResources: { Shared: { Ports: { Label: string; HostIP: string; Value: number; To: number }[] | null } };
}

export function tasksOf(allocation: Allocation): Task[] {
  return allocation.Job.TaskGroups.find((group) => group.Name === allocation.TaskGroup)?.Tasks ?? [];
}

export function isLive(allocation: AllocationStub): boolean {
  return allocation.ClientStatus === "running" || allocation.ClientStatus === "pending";
}

export function statusOf(allocation: AllocationStub): string {
  return isLive(allocation) && allocation.DesiredStatus !== "run" ? "stopping" : allocation.ClientStatus;
}
