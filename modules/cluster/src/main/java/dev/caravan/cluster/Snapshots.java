package dev.caravan.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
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
