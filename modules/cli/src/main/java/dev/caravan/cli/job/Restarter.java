package dev.caravan.cli.job;

import dev.caravan.cli.alloc.Allocations;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.eval.Evaluations;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Progress;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.JobType;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.NodeBodies;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The two ways to restart one allocation of a job. */
record Restarter(FoundJob found, JobType type, Progress progress, Verbose verbose) {
    /** @param tasks none for all that run */
    void restartInPlace(AllocationStub allocation, List<String> tasks, boolean allTasks) {
        Call restart = found.api().at("/v1/client/allocation/{}/restart", allocation.id());
        if (tasks.isEmpty()) {
            progress.line("Restarting " + (allTasks ? "all" : "running") + " tasks in " + name(allocation));
            restart.put(new NodeBodies.Restart("", allTasks));
        }
        for (String task : tasks) {
            if (!allocation.taskStates().containsKey(task)) continue;
            progress.line("Restarting task " + Text.quote(task) + " in " + name(allocation));
            restart.put(new NodeBodies.Restart(task, false));
        }
    }

    /** Stops the allocation, and waits until another runs in its place. */
    void replace(AllocationStub allocation, boolean noShutdownDelay) {
        progress.line("Rescheduling " + name(allocation));
        Id evalId = Allocations.stop(found.api(), allocation.id(), noShutdownDelay);
        if (type.isSystem()) {
            // A system job does not replace what an operator stopped until it is evaluated again.
            evalId = found.at("/evaluate")
                    .put(found.naming(new JobBodies.Evaluate(null)))
                    .as(JobBodies.Registered.class)
                    .evalId();
        }
        if (evalId != null) requirePlacement(evalId, allocation.taskGroup());
        found.at("/allocations").watch(reply -> hasRunningSuccessor(allocation, reply.asList(AllocationStub.class)));
    }

    private void requirePlacement(Id evalId, String group) {
        Evaluation evaluation = found.api()
                .at("/v1/evaluation/{}", evalId)
                .watch(reply -> !reply.as(Evaluation.class).isOpen())
                .as(Evaluation.class);
        if (evaluation.failedGroups().containsKey(group)) {
            throw new CommandException(
                    "its replacement found no room\n" + Evaluations.failures(evaluation.failedGroups()));
        }
    }

    private boolean hasRunningSuccessor(AllocationStub stopped, List<AllocationStub> all) {
        boolean byNode = type.isSystem();
        Optional<AllocationStub> latest = all.stream()
                .filter(other -> other.createIndex() > stopped.modifyIndex()
                        && other.name().equals(stopped.name()))
                .filter(other -> !byNode || other.nodeId().equals(stopped.nodeId()))
                .max(Comparator.comparingLong(AllocationStub::createIndex));
        if (latest.isEmpty()) return false;
        AllocationStub successor = latest.get();
        if (successor.clientStatus() == ClientStatus.FAILED) {
            throw new CommandException("its replacement " + verbose.quoted(successor.id()) + " failed");
        }
        return successor.clientStatus() == ClientStatus.RUNNING || successor.clientStatus() == ClientStatus.COMPLETE;
    }

    private String name(AllocationStub allocation) {
        return "allocation " + verbose.quoted(allocation.id()) + " for group " + Text.quote(allocation.taskGroup());
    }
}
