package dev.caravan.node.lifecycle;

import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a task is in its life. It is stored, so that an agent that restarts carries on from it.
 *
 * @param state what users see
 * @param runs how many times it has been launched, which numbers the present run
 * @param wakeAt when the present stage times out
 * @param windowStart the start of the restart policy's interval, in which {@code attempts} restarts have been used
 */
@RecordBuilder
public record TaskProgress(
        Stage stage,
        Goal goal,
        TaskState state,
        int runs,
        @Nullable Instant wakeAt,
        Instant windowStart,
        int attempts) implements TaskProgressBuilder.With {
    private static final int KEPT_EVENTS = 10;

    /** What the task is doing. */
    public enum Stage {
        /** For its turn among its siblings. */
        WAITING,
        /** Its templates are being rendered, or its driver is starting it. */
        LAUNCHING,
        RUNNING,
        /** Its services are gone, and its {@code shutdown_delay} is passing. */
        DRAINING,
        /** It has been signalled, and is killed at {@code wakeAt}. */
        EXITING,
        /** Its restart delay is passing. */
        BACKING_OFF,
        DEAD;

        public boolean hasProcess() {
            return this == RUNNING || this == DRAINING || this == EXITING;
        }
    }

    /** What is to follow when the present run ends. */
    public enum Goal {
        /** Whatever the restart policy says. */
        RUN,
        /** A restart that somebody asked for, which uses up no attempt. */
        RESTART,
        /** A restart for being unhealthy, which counts as a failure. */
        RETRY,
        STOP
    }

    public static TaskProgress received(Instant now) {
        var state = new TaskState(TaskState.Phase.PENDING, false, 0, null, null, null, List.of());
        return new TaskProgress(Stage.WAITING, Goal.RUN, state, 0, null, now, 0).noting(TaskEvents.received(), now);
    }

    public boolean isDead() {
        return stage == Stage.DEAD;
    }

    public boolean hasSucceeded() {
        return isDead() && !state.failed();
    }

    TaskProgress noting(TaskEvent event, Instant now) {
        var events = new ArrayList<>(state.events());
        events.add(new TaskEvent(event.type(), now, event.displayMessage(), event.failsTask(), event.details()));
        List<TaskEvent> kept = List.copyOf(events.subList(Math.max(0, events.size() - KEPT_EVENTS), events.size()));
        return withState(state.with()
                .events(kept)
                .failed(state.failed() || event.failsTask())
                .build());
    }

    TaskProgress entering(Stage next, @Nullable Instant timeout) {
        TaskState.Phase phase = next == Stage.DEAD
                ? TaskState.Phase.DEAD
                : next.hasProcess() ? TaskState.Phase.RUNNING : TaskState.Phase.PENDING;
        return with().stage(next).wakeAt(timeout).state(state.withState(phase)).build();
    }
}
