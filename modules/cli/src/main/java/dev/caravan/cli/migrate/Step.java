package dev.caravan.cli.migrate;

import java.util.List;
import java.util.Optional;

/**
 * How one of Nomad's objects stands to Caravan's, and how to copy it.
 *
 * @param notes what the operator must know of it
 */
record Step(Standing standing, Runnable write, List<String> notes) {
    enum Standing {
        ABSENT,
        SAME,
        /** Caravan's differs, but is no one's work: a built-in default, or a copy that was never started. */
        REPLACEABLE,
        DIFFERENT
    }

    /** @param present what Caravan has under the same name */
    static <T> Standing compare(T wanted, Optional<T> present) {
        return present.map(ours -> Trees.sayTheSame(wanted, ours) ? Standing.SAME : Standing.DIFFERENT)
                .orElse(Standing.ABSENT);
    }
}
