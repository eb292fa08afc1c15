package dev.caravan.node.session;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.session.NodeMessage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's drain of itself when its agent leaves, and its return to work at the next start. */
public final class SelfDrain {
    private static final Logger LOG = LoggerFactory.getLogger(SelfDrain.class);
    private static final Duration LOOK_EVERY = Duration.ofMillis(100);

    /** For the servers to be told, and for what the deadline stops to end. */
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** The {@code drain_on_shutdown} block. */
    public record Settings(Duration deadline, boolean force, boolean ignoreSystemJobs) {}

    private final Session session;

    /** Tells the next start that the node is ineligible by its own doing, and not an operator's. */
    private final Path marker;

    public SelfDrain(Session session, Path stateFolder) {
        this.session = session;
        marker = stateFolder.resolve("drained-itself");
    }

    /** @param running the allocations that have not ended */
    public void drain(Settings settings, Supplier<Stream<Allocation>> running)
            throws IOException, InterruptedException {
        LOG.info("draining this node before it stops");
        Files.write(marker, new byte[0]);
        session.keepSaying(new NodeMessage.Drain(
                settings.force ? Duration.ofNanos(-1) : settings.deadline, settings.ignoreSystemJobs));
        Instant limit = Instant.now()
                .plus(settings.force ? Duration.ZERO : settings.deadline)
                .plus(GRACE);
        // The first pause lets the request go out, also from a node that runs nothing.
        do {
            Thread.sleep(LOOK_EVERY);
        } while (Instant.now().isBefore(limit)
                && running.get()
                        .anyMatch(each ->
                                !settings.ignoreSystemJobs || !each.job().type().equals("system")));
    }

    /** To be called once the node is registered. */
    public void undo() {
        try {
            if (Files.deleteIfExists(marker)) session.say(new NodeMessage.Undrain());
        } catch (IOException e) {
            LOG.warn("this node stays ineligible, since {} cannot be removed: {}", marker, e.getMessage());
        }
    }
}
