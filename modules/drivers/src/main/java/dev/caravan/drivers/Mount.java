package dev.caravan.drivers;

import java.nio.file.Path;

/**
 * A file or folder of the host that a task sees at {@code target}.
 *
 * @param selinuxLabel "z", "Z" or empty
 */
public record Mount(Path source, String target, boolean readOnly, Propagation propagation, String selinuxLabel) {
    /** Which way later mounts beneath it are passed on. */
    public enum Propagation {
        PRIVATE,
        HOST_TO_TASK,
        BIDIRECTIONAL
    }

    public static Mount of(Path source, String target, boolean readOnly) {
        return new Mount(source, target, readOnly, Propagation.PRIVATE, "");
    }
}
