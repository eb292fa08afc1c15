package dev.caravan.cluster;

import dev.caravan.linux.DurableFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.server.storage.RaftStorageDirectory;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.jspecify.annotations.Nullable;

/** The folder of snapshots. Only the latest is kept, since the log that would follow an older one is gone. */
final class Snapshots implements StateMachineStorage {
    private final Path folder;
    private volatile Optional<SnapshotFile> latest = Optional.empty();

    Snapshots(Path folder) {
        this.folder = folder;
    }

    Optional<SnapshotFile> latest() {
        return latest;
    }

    /** Finds and verifies the latest snapshot. */
    void load() throws IOException {
        Optional<SnapshotFile> found = DataFolder.list(folder).stream()
                .flatMap(file -> SnapshotFile.named(file).stream())
                .max(Comparator.comparingLong(SnapshotFile::index));
        if (found.isPresent()) found.get().verify();
        latest = found;
    }

    /** Ratis syncs nothing of a snapshot that the leader has sent, though it then drops the log for it. */
    void syncReceived() throws IOException {
        try (Stream<Path> received = Files.walk(folder.resolveSibling(RaftStorageDirectory.TMP_DIR_NAME))) {
            for (Path path : received.toList()) {
                try (FileChannel file = FileChannel.open(path)) {
                    file.force(true);
                }
            }
        }
    }

    /** Ratis has moved it into place. */
    void adoptReceived() throws IOException {
        DurableFiles.syncParent(folder);
        load();
    }

    void save(long term, long index, LogApplier.Snapshot state) throws IOException {
        SnapshotFile saved = SnapshotFile.write(folder, term, index, state);
        latest = Optional.of(saved);
        for (Path file : DataFolder.list(folder)) {
            if (!file.equals(saved.path())) Files.deleteIfExists(file);
        }
    }

    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        return latest.map(
                        file -> new SingleFileSnapshotInfo(new FileInfo(file.path(), null), file.term(), file.index()))
                .orElse(null);
    }

    @Override
    public void init(RaftStorage storage) {}

    @Override
    public void format() {}

    @Override
    public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {}
}
