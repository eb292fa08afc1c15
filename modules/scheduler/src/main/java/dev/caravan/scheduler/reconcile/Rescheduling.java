package dev.caravan.scheduler.reconcile;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.Lineage;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.ReschedulePolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When an allocation that has failed, or is unknown, is replaced. */
final class Rescheduling {
    /** @param delay the one that the policy asks for, which the next delay grows from */
    record Attempt(Instant due, Duration delay) {}

    private Rescheduling() {}

    /** Empty if the policy has no attempt left for it. */
    static Optional<Attempt> next(Allocation failed, @Nullable ReschedulePolicy policy) {
        Instant failedAt = failed.isUnknown() ? failed.lastMarked(ClientStatus.UNKNOWN) : failedAt(failed);
        if (failed.intent().forceReschedule() || failed.intent().migrate()) {
            return Optional.of(new Attempt(Instant.EPOCH, policy == null ? Duration.ZERO : policy.delay()));
        }
        if (policy == null || !policy.enabled()) return Optional.empty();
        List<Lineage.RescheduleEvent> earlier = failed.lineage().reschedules();
        Instant windowStart = failedAt.minus(policy.interval());
        long used = earlier.stream()
                .filter(event -> event.rescheduleTime().isAfter(windowStart))
                .count();
        if (!policy.unlimited() && used >= policy.attempts()) return Optional.empty();
        Duration delay = delay(policy, earlier, failedAt);
        return Optional.of(new Attempt(failedAt.plus(delay), delay));
    }

    /** By the node's clock, but never later than the server heard of it. */
    private static Instant failedAt(Allocation failed) {
        return failed.report().taskStates().values().stream()
                .map(TaskState::finishedAt)
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .filter(finished -> finished.isBefore(failed.modifyTime()))
                .orElse(failed.modifyTime());
    }

    private static Duration delay(ReschedulePolicy policy, List<Lineage.RescheduleEvent> earlier, Instant failedAt) {
        if (earlier.isEmpty()) return policy.delay();
        Duration last = earlier.getLast().delay();
        Duration beforeLast = earlier.size() < 2
                ? Duration.ZERO
                : earlier.get(earlier.size() - 2).delay();
        Duration grown = switch (policy.delayFunctionKind()) {
            case CONSTANT -> policy.delay();
            case EXPONENTIAL -> last.multipliedBy(2);
            // A delay that fell has begun the series anew.
            case FIBONACCI -> last.compareTo(beforeLast) < 0 ? last : last.plus(beforeLast);
        };
        Duration ceiling = policy.maxDelay();
        if (ceiling.isZero() || grown.compareTo(ceiling) <= 0) return grown;
        boolean ranLongEnough =
                Duration.between(earlier.getLast().rescheduleTime(), failedAt).compareTo(ceiling) > 0;
        return ranLongEnough ? policy.delay() : ceiling;
    }
}
