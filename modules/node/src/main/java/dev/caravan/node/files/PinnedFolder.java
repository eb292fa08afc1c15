package dev.caravan.node.files;

import dev.caravan.linux.Descriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A folder held open, so that a task which swaps it or a parent for a link cannot lead the agent elsewhere. Paths from
 * {@link #child} must still be used with {@code NOFOLLOW_LINKS}.
 */
final class PinnedFolder implements AutoCloseable {
    private final Descriptor descriptor;

    /** {@code real} has no links in it, and has been checked. */
    PinnedFolder(Path real) throws IOException {
        descriptor = Descriptor.folder(real);
        try {
            if (!Files.readSymbolicLink(descriptor.path()).equals(real)) throw new IOException(real + " has moved");
        } catch (IOException e) {
            descriptor.close();
            throw e;
        }
    }

    Path path() {
        return descriptor.path();
    }

    Path child(Path file) {
        return descriptor.path().resolve(file.getFileName());
    }

    @Override
    public void close() {
        descriptor.close();
    }
}
