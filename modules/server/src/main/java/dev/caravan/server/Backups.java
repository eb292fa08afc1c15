package dev.caravan.server;

import dev.caravan.state.Feature;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.backup.Backup;
import java.io.IOException;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Saves and restores the whole state. */
public final class Backups {
    private static final Logger LOG = LoggerFactory.getLogger(Backups.class);

    /** One goes into the log whole, and on its way to the leader into one message with the rest of its request. */
    public static final int MAX_BYTES = 63 << 20;

    private final Server server;
    private final Terms terms;

    Backups(Server server, Terms terms) {
        this.server = server;
        this.terms = terms;
    }

    public byte[] save(State state) throws IOException {
        byte[] archive = Backup.write(state, server.logStatus().term(), Instant.now());
        if (archive.length > MAX_BYTES) {
            LOG.warn(
                    "the snapshot has {} MiB, and only one of up to {} MiB can be restored: back up data_dir as well",
                    archive.length >> 20,
                    MAX_BYTES >> 20);
        }
        return archive;
    }

    /** On the leader. The set of servers stays as it is. Returns the new index. */
    public long restore(byte[] archive) {
        Backup backup;
        try {
            backup = Backup.read(archive);
        } catch (IOException e) {
            throw Refusal.invalid("the snapshot was not restored, since " + e.getMessage());
        }
        int needed = backup.state().settings().featureLevel();
        int level = server.asLeader(leader -> leader.state().settings().featureLevel());
        if (needed > Math.max(level, Feature.FIRST_LEVEL)) {
            throw Refusal.invalid(
                    "the snapshot was not restored, since it needs feature level %d, and not all servers support more than %d"
                            .formatted(needed, level));
        }
        terms.replaceState(archive);
        LOG.info("restored the snapshot of {}", backup.meta().created());
        return server.state().index();
    }
}
