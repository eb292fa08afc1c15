package dev.caravan.cli.job;

import dev.caravan.cli.alloc.JobAction;
import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code job}. */
public final class JobCommands {
    private JobCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("action", "Run a command that a task defines", t -> new JobAction(t)),
                new Entry("allocs", "List a job's allocations", t -> new JobAllocs(t)),
                new Entry("deployments", "List a job's deployments", t -> new JobDeployments(t)),
                new Entry("dispatch", "Launch a child of a parameterized job", t -> new JobDispatch(t)),
                new Entry("eval", "Have the scheduler look at a job again", t -> new JobEval(t)),
                new Entry("history", "Show a job's versions", t -> new JobHistory(t)),
                new Entry("init", "Write an example job file", t -> new JobInit(t)),
                new Entry("inspect", "Print a job as the servers keep it", t -> new JobInspect(t)),
                new Entry("periodic", "Launch periodic jobs by hand", t -> periodic(t)),
                new Entry("plan", "Show what running a job file would change", t -> new JobPlan(t)),
                new Entry("promote", "Accept a job's canaries", t -> new JobPromote(t)),
                new Entry(
                        "rebalance",
                        "Move allocations to where spreads and affinities want them",
                        t -> new JobRebalance(t)),
                new Entry("restart", "Restart or replace a job's allocations, in batches", t -> new JobRestart(t)),
                new Entry("revert", "Go back to an earlier version", t -> new JobRevert(t)),
                new Entry("run", "Run a job, or update it", t -> new JobRun(t)),
                new Entry("scale", "Change a group's count", t -> new JobScale(t)),
                new Entry("scaling-events", "List the latest changes of a job's counts", t -> new JobScalingEvents(t)),
                new Entry("start", "Start a stopped job again", t -> new JobStart(t)),
                new Entry("status", "Show a job, or list all", t -> new JobShow(t)),
                new Entry("stop", "Stop a job", t -> new JobStop(t)),
                new Entry("tag", "Name a job's versions", t -> tag(t)),
                new Entry("validate", "Check a job file", t -> new JobValidate(t)),
                new Entry("why", "Say why a job's work is not running", t -> new JobWhy(t)));
    }

    private static Program periodic(Terminal terminal) {
        return new Group(terminal, new Entry("force", "Launch a periodic job now", t -> new JobPeriodicForce(t)));
    }

    private static Program tag(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("apply", "Name a version, which keeps it in the history", t -> new JobTagApply(t)),
                new Entry("unset", "Take a name away", t -> new JobTagUnset(t)));
    }
}
