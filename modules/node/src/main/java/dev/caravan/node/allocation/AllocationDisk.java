package dev.caravan.node.allocation;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.job.EphemeralDisk;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.node.files.DiskArchive;
import dev.caravan.node.files.Staging;
import dev.caravan.node.lifecycle.TaskEvents;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** Makes an allocation's folder before its first launch, with what a sticky or migrating disk brings along. */
final class AllocationDisk {
    private final Facilities facilities;
    private final Consumer<TaskEvent> notes;
    private boolean ready;

    /** @param notes takes events for every task */
    AllocationDisk(Facilities facilities, Consumer<TaskEvent> notes) {
        this.facilities = facilities;
        this.notes = notes;
    }

    /** Called on launch threads, of which the first does the work. */
    synchronized void prepare(Allocation allocation) throws IOException, InterruptedException {
        if (ready) return;
        AllocFolder folder = facilities.folderOf(allocation.id());
        TaskGroup group = allocation.group();
        EphemeralDisk disk = group.ephemeralDisk();
        Id previous = Files.exists(folder.root()) ? null : allocation.lineage().previous();
        if (previous != null
                && (disk.sticky() || disk.migrate())
                && Files.exists(facilities.folderOf(previous).root())) {
            folder.create(group, facilities.asRoot());
            folder.inherit(facilities.folderOf(previous), group);
        } else if (previous != null && disk.migrate()) {
            migrate(previous, folder, group);
        } else {
            if (previous != null && disk.sticky())
                notes.accept(TaskEvents.setup("Starting with an empty disk, since the old one is not on this node"));
            folder.create(group, facilities.asRoot());
        }
        ready = true;
    }

    /** The folder is made only once the disk is here, so an agent that is killed meanwhile fetches it again. */
    private void migrate(Id previous, AllocFolder folder, TaskGroup group) throws IOException, InterruptedException {
        notes.accept(TaskEvents.setup("Moving the disk of allocation " + previous.shortForm() + " here"));
        try (Staging staging = Staging.in(facilities.allocFolder())) {
            Optional<AllocFolder> arrived = fetch(previous, staging.folder());
            folder.create(group, facilities.asRoot());
            if (arrived.isPresent()) folder.inherit(arrived.get(), group);
        }
    }

    private Optional<AllocFolder> fetch(Id previous, Path staging) throws InterruptedException {
        Path archive = staging.resolve("disk.tar");
        try {
            try (OutputStream out = Files.newOutputStream(archive)) {
                facilities.remoteDisks().get().copy(previous, out);
            }
            return Optional.of(DiskArchive.read(archive, staging.resolve("disk"), facilities.asRoot()));
        } catch (IOException | ExecutionException e) {
            if (Thread.interrupted()) throw new InterruptedException();
            notes.accept(TaskEvents.setup(
                    "Starting with an empty disk, since the old one cannot be had: " + e.getMessage()));
            return Optional.empty();
        }
    }
}
