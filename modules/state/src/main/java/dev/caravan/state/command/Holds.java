package dev.caravan.state.command;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Durations;
import dev.caravan.model.JobKey;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Prerequisite;
import dev.caravan.model.version.Hold;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Prerequisites;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.Transaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds a job's version back for its {@code after} blocks. Once let go, a version is never held again. */
final class Holds {
    private Holds() {}

    /** The hold with which a newly submitted version begins, if it has to wait. */
    static @Nullable Hold begin(Transaction transaction, Job job) {
        if (job.after().isEmpty() || job.stop() || job.isTemplate()) return null;
        return reviewed(transaction, job, new Hold(transaction.now(), job.after(), false, ""));
    }

    /** A version that is only scaled carries on as the last one did. */
    static @Nullable Hold afterUpdate(Transaction transaction, StoredJob old, Job job) {
        if (job.after().isEmpty()) return null;
        boolean gaveUp = old.hold() != null && !old.isWaiting();
        return !gaveUp && uncounted(old.job()).equals(uncounted(job)) ? old.hold() : begin(transaction, job);
    }

    private static Job uncounted(Job job) {
        return job.withTaskGroups(
                job.taskGroups().stream().map(group -> group.withCount(0)).toList());
    }

    /** The hold as things stand now, or null if nothing is awaited any more. */
    static @Nullable Hold reviewed(Transaction transaction, Job job, Hold hold) {
        List<Prerequisite> awaited = new ArrayList<>();
        List<String> descriptions = new ArrayList<>();
        for (Prerequisite each : hold.awaited()) {
            String lack = Prerequisites.lacking(transaction.before(), job.namespace(), each)
                    .orElse(null);
            if (lack == null) continue;
            String wait = "job \"%s\" to be %s (%s)".formatted(each.job(), each.status(), lack);
            if (!hold.deadlineFor(each).isAfter(transaction.now())) {
                String timeout = Durations.format(requireNonNull(each.timeout()));
                return new Hold(
                        hold.since(),
                        List.of(each),
                        true,
                        "timed out after %s waiting for %s".formatted(timeout, wait));
            }
            awaited.add(each);
            descriptions.add(wait);
        }
        if (awaited.isEmpty()) return null;
        return new Hold(
                hold.since(), List.copyOf(awaited), false, "waiting for " + String.join(" and for ", descriptions));
    }

    /** @throws Refusal if the job's {@code after} blocks lead back to it, through the jobs that are registered */
    static void refuseCycle(State state, Job job) {
        if (job.after().isEmpty()) return;
        Map<String, String> reachedFrom = new HashMap<>();
        Deque<Job> open = new ArrayDeque<>(List.of(job));
        while (!open.isEmpty()) {
            Job from = open.poll();
            for (Prerequisite each : from.after()) {
                if (reachedFrom.putIfAbsent(each.job(), from.id()) != null) continue;
                if (each.job().equals(job.id())) throw cycle(job.id(), reachedFrom);
                state.jobs().find(new JobKey(job.namespace(), each.job())).ifPresent(next -> open.add(next.job()));
            }
        }
    }

    private static Refusal cycle(String id, Map<String, String> reachedFrom) {
        Deque<String> path = new ArrayDeque<>(List.of(id));
        do {
            path.addFirst(requireNonNull(reachedFrom.get(path.getFirst())));
        } while (!path.getFirst().equals(id));
        return Refusal.invalid(
                "the after blocks of job \"%s\" make a cycle: %s".formatted(id, String.join(" after ", path)));
    }
}
