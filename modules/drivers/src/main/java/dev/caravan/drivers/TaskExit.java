package dev.caravan.drivers;

/**
 * How a run of a task ended.
 *
 * @param code 128 plus the signal's number if a signal ended it
 * @param problem why the code is not the task's own; empty if it is
 */
public record TaskExit(int code, int signal, boolean outOfMemory, String problem) {
    /** The end of a task whose exit nobody saw. It counts as a failure. */
    public static TaskExit unknown(String why) {
        return new TaskExit(-1, 0, false, why);
    }

    public boolean succeeded() {
        return code == 0 && problem.isEmpty();
    }
}
