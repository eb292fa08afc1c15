package dev.caravan.model.service;

import org.jspecify.annotations.Nullable;

/** What an instance's checks say together, from the best to the worst. */
public enum CheckStatus {
    PASSING,
    /** One has no result yet. */
    PENDING,
    FAILING,
    /** Its node is disconnected. */
    UNKNOWN;

    /** @param status null for an instance that has no checks, on a node that is connected */
    public static boolean passes(@Nullable CheckStatus status) {
        return status == null || status == PASSING;
    }
}
