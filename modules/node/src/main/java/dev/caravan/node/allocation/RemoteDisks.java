package dev.caravan.node.allocation;

import dev.caravan.model.Id;
import java.io.IOException;
import java.io.OutputStream;

/** Brings the ephemeral disk of an allocation on another node, by way of the servers. */
@FunctionalInterface
public interface RemoteDisks {
    /** Writes what {@link LocalAllocation#writeDisk} does there, and fails if that is not whole. */
    void copy(Id allocation, OutputStream out) throws IOException, InterruptedException;
}
