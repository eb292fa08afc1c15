package dev.caravan.state;

import dev.caravan.model.Id;
import org.jspecify.annotations.Nullable;

/** The state after a command, and how it differs from the one before. */
public record Applied(State state, Changes changes) {
    /** If not, the index has not moved, and the command need not be logged. */
    public boolean changedAnything() {
        return changes.rowCount() > 0;
    }

    /** The evaluation that the command asked for, if it asked for one. */
    public @Nullable Id evaluation() {
        return changes.newEvaluations().stream().findFirst().orElse(null);
    }
}
