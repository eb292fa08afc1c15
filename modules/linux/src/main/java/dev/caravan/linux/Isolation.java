package dev.caravan.linux;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What sets a process apart from the host.
 *
 * @param namespaces the files of the namespaces to join
 * @param newRoot null to keep the root of the mount namespace
 * @param capabilities all that it has and can ever gain, whoever it runs as; null for what its user usually has
 */
public record Isolation(
        List<Path> namespaces,
        @Nullable NewRoot newRoot,
        @Nullable Capabilities capabilities) {
    public static final Isolation NONE = new Isolation(List.of(), null, null);

    /**
     * A folder that a {@link Sandbox} has prepared, and that the first process in it makes the root.
     *
     * @param ownPids whether that process is process 1 of a new PID namespace
     */
    public record NewRoot(Path folder, boolean ownPids) {}

    public Isolation {
        namespaces = List.copyOf(namespaces);
    }
}
