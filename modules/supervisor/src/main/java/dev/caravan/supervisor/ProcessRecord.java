package dev.caravan.supervisor;

import dev.caravan.linux.Lineage;
import dev.caravan.linux.ProcessInfo;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the next supervisor needs to know of a process, in a file that is only appended to: a header before the spawn,
 * then each state. It holds no environment, and is never synced, since no process outlives a power cut.
 *
 * @param state null if the last supervisor died in the middle of the spawn
 */
record ProcessRecord(
        String bootId,
        Lineage lineage,
        @Nullable LogSettings logs,
        long startTicks,
        @Nullable ProcessState state) {

    static void create(Path file, String bootId, Lineage lineage, @Nullable LogSettings logs) throws IOException {
        try (DataOutputStream out = open(file, false)) {
            out.writeInt(Wire.VERSION);
            Wire.writeText(out, bootId);
            out.writeLong(lineage.mark());
            Wire.writeLogs(out, logs);
        }
    }

    static void append(Path file, ProcessState state, long startTicks) throws IOException {
        try (DataOutputStream out = open(file, true)) {
            out.writeLong(startTicks);
            Wire.writeState(out, state);
        }
    }

    /** Nothing if not even the header reached the disk. */
    static Optional<ProcessRecord> read(Path file) throws IOException {
        ProcessRecord record = null;
        try (var in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(file)))) {
            int version = in.readInt();
            if (version > Wire.VERSION) throw new IOException(file + " was written by a newer version of Caravan");
            if (version <= 0) return Optional.empty();
            record = new ProcessRecord(Wire.readText(in), new Lineage(in.readLong()), Wire.readLogs(in), 0, null);
            // After a restart of the machine only the last state could matter, and its bytes may be torn.
            if (!record.bootId.equals(ProcessInfo.bootId())) return Optional.of(record);
            while (in.available() > 0) {
                record = new ProcessRecord(
                        record.bootId, record.lineage, record.logs, in.readLong(), Wire.readState(in));
            }
        } catch (EOFException _) {
            // The writer died there; what came before it holds.
        }
        return Optional.ofNullable(record);
    }

    /** Whether the very process that was started is still there. */
    boolean isAlive() {
        return state instanceof ProcessState.Running(int pid)
                && ProcessInfo.of(pid)
                        .filter(found -> found.startTicks() == startTicks)
                        .isPresent();
    }

    private static DataOutputStream open(Path file, boolean append) throws IOException {
        return new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file.toFile(), append), 512));
    }
}
