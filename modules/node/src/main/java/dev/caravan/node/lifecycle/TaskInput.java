package dev.caravan.node.lifecycle;

import dev.caravan.drivers.TaskExit;
import dev.caravan.model.alloc.TaskEvent;
import org.jspecify.annotations.Nullable;

/** Something that happens to a task. One that does not fit the task's stage is ignored. */
public sealed interface TaskInput {
    /** Its siblings are far enough along for it to start. */
    record Turn() implements TaskInput {}

    record Started() implements TaskInput {}

    /** The restart policy applies only to a failure that is recoverable. */
    record LaunchFailed(TaskEvent event, boolean recoverable) implements TaskInput {}

    record Exited(TaskExit exit) implements TaskInput {}

    /** Its process went with the machine's last boot, which is no fault of the task's. */
    record Lost() implements TaskInput {}

    /** Its {@code wakeAt} has come. */
    record TimeUp() implements TaskInput {}

    /** The reason is null if the servers asked for it. */
    record Stop(@Nullable TaskEvent reason, boolean skipDelay) implements TaskInput {}

    /** A restart for being unhealthy counts against the restart policy. */
    record Restart(TaskEvent reason, boolean unhealthy) implements TaskInput {
        public static final Restart FOR_TEMPLATE =
                new Restart(TaskEvents.restartSignaled("Template with change_mode restart re-rendered"), false);
    }

    /** It is to run again though it has ended, since the whole allocation restarts. */
    record Revive(TaskEvent reason) implements TaskInput {}

    /** Only an entry in its history. */
    record Note(TaskEvent event) implements TaskInput {}
}
