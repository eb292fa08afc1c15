package dev.caravan.node.allocation;

import dev.caravan.linux.DurableFiles;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.service.CheckStatus;
import dev.caravan.node.identity.Wallet;
import dev.caravan.node.lifecycle.GroupProgress;
import dev.caravan.node.vault.HeldToken;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One allocation's file in the node's state: a format version, then checksummed entries, of which the last of each kind
 * holds.
 *
 * <p>It is appended to and never synced. A killed agent loses nothing that way. A power cut may tear off the end, but
 * it also ends every task, and none starts again before the servers have said that it should.
 */
final class Journal {
    static final int VERSION = 1;
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final int FRAME_HEADER_BYTES = 2 * Integer.BYTES;
    private static final int ENTRIES_BEFORE_REWRITE = 64;

    sealed interface Entry {
        record Assigned(Allocation allocation) implements Entry {}

        /** Its processes were started during the boot with this ID. */
        record Progressed(GroupProgress progress, String bootId) implements Entry {}

        record Rendered(String task, Map<String, String> digests) implements Entry {}

        /** The task's artifacts are in place, and are not fetched again when it restarts. */
        record Fetched(String task) implements Entry {}

        /** What was last reported of each service's checks, by the service's ID. */
        record Checked(Map<String, CheckStatus> statuses) implements Entry {}

        record Identified(List<Wallet.Entry> tokens) implements Entry {}

        record LoggedInToConsul(Map<String, String> tokens) implements Entry {}

        record LoggedInToVault(String task, HeldToken token) implements Entry {}
    }

    private final Path file;
    private final Map<String, Entry> latest = new LinkedHashMap<>();
    /** Starts full, so that the first write drops any torn end. */
    private int entriesInFile = ENTRIES_BEFORE_REWRITE;

    Journal(Path file) {
        this.file = file;
    }

    static Path folderIn(Path stateFolder) {
        return stateFolder.resolve("allocations");
    }

    /** Reads the journal of every allocation in the folder. */
    static List<Journal> readAll(Path folder) throws IOException {
        var journals = new ArrayList<Journal>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                if (Id.tryParse(file.getFileName().toString()).isPresent()) journals.add(read(file));
            }
        }
        return journals;
    }

    /** Fails if the file is from a newer version or damaged, and leaves it as it is. */
    static Journal read(Path file) throws IOException {
        var journal = new Journal(file);
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
        int version = bytes.remaining() < Integer.BYTES ? 0 : bytes.getInt();
        if (version > VERSION || version < 0) {
            throw new IOException(
                    "%s has format %d, and this version of Caravan reads only %d".formatted(file, version, VERSION));
        }
        int at = bytes.position();
        for (; isIntact(bytes, at); at += FRAME_HEADER_BYTES + bytes.getInt(at)) {
            try {
                journal.keep(BinaryCodec.read(Entry.class, bodyAt(bytes, at)));
            } catch (CodecException e) {
                throw new IOException(file + " is damaged: " + e.getMessage(), e);
            }
        }
        if (!isTornAt(bytes, at))
            throw new IOException(file + " is damaged: the entry at byte " + at + " is not intact");
        return journal;
    }

    private static boolean isIntact(ByteBuffer bytes, int at) {
        int room = bytes.limit() - at - FRAME_HEADER_BYTES;
        return room > 0
                && bytes.getInt(at) > 0
                && bytes.getInt(at) <= room
                && checksum(bodyAt(bytes, at)) == bytes.getInt(at + Integer.BYTES);
    }

    private static byte[] bodyAt(ByteBuffer bytes, int at) {
        byte[] body = new byte[bytes.getInt(at)];
        bytes.get(at + FRAME_HEADER_BYTES, body);
        return body;
    }

    /** A torn entry is the last thing written. A damaged length could hide later entries, so they are looked for. */
    private static boolean isTornAt(ByteBuffer bytes, int at) {
        if (bytes.limit() - at < FRAME_HEADER_BYTES) return true;
        long end = at + FRAME_HEADER_BYTES + Integer.toUnsignedLong(bytes.getInt(at));
        return IntStream.range(at + 1, bytes.limit())
                .noneMatch(i -> (i >= end && bytes.get(i) != 0) || isIntact(bytes, i));
    }

    <E extends Entry> Stream<E> latest(Class<E> kind) {
        return latest.values().stream().filter(kind::isInstance).map(kind::cast);
    }

    /** A full disk is logged and outlived, since stopping tasks is how one frees it. */
    void write(List<Entry> entries) {
        entries.forEach(this::keep);
        try {
            if (entriesInFile >= ENTRIES_BEFORE_REWRITE) rewrite();
            else append(entries);
        } catch (IOException e) {
            entriesInFile = ENTRIES_BEFORE_REWRITE;
            LOG.error("cannot store an allocation's state in {}: {}", file, e.toString());
        }
    }

    void delete() throws IOException {
        Files.deleteIfExists(file);
    }

    private void append(List<Entry> entries) throws IOException {
        try (var out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(file.toFile(), true)))) {
            for (Entry entry : entries) frame(out, entry);
        }
        entriesInFile += entries.size();
    }

    private void rewrite() throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.writeInt(VERSION);
        for (Entry entry : latest.values()) frame(out, entry);
        DurableFiles.writeUnsynced(file, bytes.toByteArray());
        entriesInFile = 0;
    }

    private void keep(Entry entry) {
        String task = switch (entry) {
            case Entry.Rendered rendered -> rendered.task();
            case Entry.Fetched fetched -> fetched.task();
            case Entry.LoggedInToVault login -> login.task();
            case Entry.Assigned _, Entry.Progressed _, Entry.Checked _, Entry.Identified _, Entry.LoggedInToConsul _ ->
                "";
        };
        latest.put(entry.getClass().getName() + " " + task, entry);
    }

    private static void frame(DataOutputStream out, Entry entry) throws IOException {
        byte[] body = BinaryCodec.write(Entry.class, entry);
        out.writeInt(body.length);
        out.writeInt(checksum(body));
        out.write(body);
    }

    private static int checksum(byte[] body) {
        var crc = new CRC32();
        crc.update(body);
        return (int) crc.getValue();
    }
}
