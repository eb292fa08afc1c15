package dev.caravan.node.files;

import dev.caravan.supervisor.RotatingLog;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Streams a task's rotated log files as one, and perhaps what follows until the task is dead. */
final class LogFrames implements Frames {
    private final Path folder;
    private final String prefix;
    private final BooleanSupplier moreToCome;
    private final Tail tail;
    private int index = -1;

    LogFrames(
            Path folder, String prefix, Position position, @Nullable FolderChanges changes, BooleanSupplier moreToCome)
            throws IOException {
        this.folder = folder;
        this.prefix = prefix;
        this.moreToCome = moreToCome;
        tail = new Tail(folder, changes);
        try {
            seek(position);
        } catch (IOException e) {
            tail.close();
            throw e;
        }
    }

    @Override
    public @Nullable Frame next() throws IOException, InterruptedException {
        while (true) {
            Frame frame = tail.read();
            if (frame != null) return frame;
            // A file is whole once its successor exists or the task is dead, so look for those and then read again.
            boolean last = !moreToCome.getAsBoolean();
            Integer successor = RotatingLog.indexes(folder, prefix).higher(index);
            frame = tail.read();
            if (frame != null) return frame;
            if (successor != null) open(successor, 0);
            else if (last) return null;
            else if (!tail.awaitChange()) return Frame.HEARTBEAT;
        }
    }

    @Override
    public void close() throws IOException {
        tail.close();
    }

    private void seek(Position position) throws IOException {
        var sizes = new TreeMap<Integer, Long>();
        for (int found : RotatingLog.indexes(folder, prefix))
            sizes.put(found, folder.resolve(prefix + found).toFile().length());
        // Nomad takes "0 from the end" to mean the file's start, and `alloc logs -f` counts on that.
        if (position.fromEnd() && position.offset() == 0 && !sizes.isEmpty()) {
            open(sizes.lastKey(), 0);
            return;
        }
        long skip = position.within(
                sizes.values().stream().mapToLong(Long::longValue).sum());
        for (Map.Entry<Integer, Long> file : sizes.entrySet()) {
            if (skip <= file.getValue()) {
                open(file.getKey(), skip);
                return;
            }
            skip -= file.getValue();
        }
    }

    private void open(int next, long offset) throws IOException {
        index = next;
        try {
            tail.switchTo(folder.resolve(prefix + next), "alloc/logs/" + prefix + next, new Position(offset, false));
        } catch (NoSuchFileException _) {
            // Rotated away meanwhile; the one after it is next.
        }
    }
}
