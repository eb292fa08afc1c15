package dev.caravan.linux;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a task sees of the host. Paths inside the sandbox are absolute.
 *
 * @param root the folder that becomes its root
 * @param copies files and folders of the host that it sees but cannot change
 * @param files the text of files that are made for it, by their paths
 * @param shares what it has in common with the host
 * @param network the file of a network namespace to join; null for the host's
 * @param onRamdisk whether the host's root is the initial one, which the kernel lets no one leave
 */
public record SandboxPlan(
        Path root,
        List<Copy> copies,
        Map<Path, String> files,
        List<Share> shares,
        @Nullable Path network,
        boolean ownPids,
        boolean ownIpc,
        boolean onRamdisk) {
    public record Copy(Path source, Path target) {}

    /** With {@code followsHost}, what the host mounts beneath the source later shows too. */
    public record Share(Path source, Path target, boolean readOnly, boolean followsHost) {}
}
