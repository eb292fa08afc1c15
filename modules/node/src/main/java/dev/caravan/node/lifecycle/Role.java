package dev.caravan.node.lifecycle;

import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.job.Task;

/** A task's part in its group, from its {@code lifecycle} block. */
public enum Role {
    PRESTART,
    PRESTART_SIDECAR,
    MAIN,
    POSTSTART,
    POSTSTART_SIDECAR,
    POSTSTOP;

    public static Role of(Task task) {
        Lifecycle lifecycle = task.lifecycle();
        if (lifecycle == null) return MAIN;
        return switch (lifecycle.hookKind()) {
            case PRESTART -> lifecycle.sidecar() ? PRESTART_SIDECAR : PRESTART;
            case POSTSTART -> lifecycle.sidecar() ? POSTSTART_SIDECAR : POSTSTART;
            case POSTSTOP -> POSTSTOP;
        };
    }

    boolean isSidecar() {
        return this == PRESTART_SIDECAR || this == POSTSTART_SIDECAR;
    }
}
