package dev.caravan.supervisor;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.linux.Descriptor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.TreeSet;

/** One output stream of a task, as numbered files of bounded size of which only the newest are kept. */
public final class RotatingLog implements AutoCloseable {
    /** A file that is this close to full ends at the next line break, so that lines stay whole. */
    private static final int LINE_SEARCH_BYTES = 2048;

    private final LogSettings settings;
    private final String prefix;
    /** The task may write to this folder, so we hold on to it and never resolve its path again. */
    private final Descriptor folder;

    private Descriptor file;
    private int index;
    private long size;

    /** Continues the newest file that is there. */
    public RotatingLog(LogSettings settings, String stream) throws IOException {
        this.settings = settings;
        prefix = settings.name() + "." + stream + ".";
        folder = Descriptor.folder(settings.folder());
        try {
            index = indexes(folder.path(), prefix).stream()
                    .max(Integer::compare)
                    .orElse(0);
            file = folder.append(prefix + index);
            size = file.path().toFile().length();
        } catch (IOException e) {
            folder.close();
            throw e;
        }
    }

    public void write(byte[] bytes) throws IOException {
        try (var arena = Arena.ofConfined()) {
            write(arena.allocateFrom(JAVA_BYTE, bytes));
        }
    }

    void write(MemorySegment bytes) throws IOException {
        MemorySegment rest = bytes;
        while (rest.byteSize() > 0) {
            if (size >= settings.maxFileBytes()) rotate();
            long room = settings.maxFileBytes() - size;
            long lineEnd = lineEnd(rest, Math.max(0, room - LINE_SEARCH_BYTES), Math.min(room, rest.byteSize()));
            long length = lineEnd > 0 ? lineEnd : Math.min(room, rest.byteSize());
            file.write(rest.asSlice(0, length));
            size = lineEnd > 0 ? settings.maxFileBytes() : size + length;
            rest = rest.asSlice(length);
        }
    }

    @Override
    public void close() {
        file.close();
        folder.close();
    }

    /** The offset after the first line break in this range, or 0. */
    private static long lineEnd(MemorySegment bytes, long from, long to) {
        if (from >= to) return 0;
        byte[] range = bytes.asSlice(from, to - from).toArray(JAVA_BYTE);
        for (int i = 0; i < range.length; i++) {
            if (range[i] == '\n') return from + i + 1;
        }
        return 0;
    }

    private void rotate() throws IOException {
        Descriptor next = folder.append(prefix + (index + 1));
        file.close();
        file = next;
        index++;
        size = 0;
        for (int old : indexes(folder.path(), prefix)) {
            if (old <= index - settings.maxFiles())
                Files.deleteIfExists(folder.path().resolve(prefix + old));
        }
    }

    /** The numbers of the files in a folder whose names start with {@code prefix}, such as "web.stdout.". */
    public static NavigableSet<Integer> indexes(Path folder, String prefix) {
        var found = new TreeSet<Integer>();
        for (String name : requireNonNullElse(folder.toFile().list(), new String[0])) {
            if (name.startsWith(prefix) && name.substring(prefix.length()).matches("[0-9]{1,9}")) {
                found.add(Integer.valueOf(name.substring(prefix.length())));
            }
        }
        return found;
    }
}
