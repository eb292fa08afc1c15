package dev.caravan.node.files;

import dev.caravan.linux.DurableFiles;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.ToIntFunction;

/** The node's small records on disk: JSON with a format version, replaced whole or not at all. */
public final class StateFiles {

    private StateFiles() {}

    /** @throws IOException with a message for the operator if the file is damaged, or of another version */
    public static <T> T read(Path file, Class<T> type, ToIntFunction<T> versionOf, int version) throws IOException {
        try {
            T stored = JsonCodec.read(type, Files.readAllBytes(file));
            int found = versionOf.applyAsInt(stored);
            if (found == version) return stored;
            throw new IOException(
                    "%s has format %d, and this version of Caravan reads only %d".formatted(file, found, version));
        } catch (CodecException e) {
            throw new IOException(file + " is damaged: " + e.getMessage(), e);
        }
    }

    /** @param durably wait until it is on disk */
    public static void write(Path file, Object value, boolean durably) throws IOException {

        if (durably) DurableFiles.write(file, JsonCodec.write(value));
        else DurableFiles.writeUnsynced(file, JsonCodec.write(value));
    }
}
