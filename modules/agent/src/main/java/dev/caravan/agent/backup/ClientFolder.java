package dev.caravan.agent.backup;

import dev.caravan.node.allocation.StoredAllocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** A client's stored state, opened with no agent. */
public final class ClientFolder {
    private ClientFolder() {}

    /** By their IDs, and without the identities of their tasks. */
    public static Map<String, StoredAllocation> allocationsIn(Path dataFolder) throws IOException {
        Path own = dataFolder.resolve("client");
        return StoredAllocation.allIn(Files.isDirectory(own) ? own : dataFolder);
    }
}
