package dev.caravan.state;

/** The state after a command, and how it differs from the one before. */
public record Applied(State state, Changes changes) {
    /** If not, the index has not moved, and the command need not be logged. */
    public boolean changedAnything() {
        return changes.rowCount() > 0;
    }
}
