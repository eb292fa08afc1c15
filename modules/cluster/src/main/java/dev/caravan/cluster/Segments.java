package dev.caravan.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks Ratis's log files before it opens them, as it cannot tell a write torn by a power cut from damage. After a
 * header, a file holds entries (a varint length, the bytes, a CRC-32C of both) and then perhaps zeros.
 */
final class Segments {
    private static final Logger LOG = LoggerFactory.getLogger(Segments.class);
    private static final Pattern NAME = Pattern.compile("log_(?:(\\d{1,18})-(\\d{1,18})|inprogress_(\\d{1,18}))");
    private static final byte[] HEADER = "RaftLog1".getBytes(UTF_8);
    /** The tag of an entry's first field, its term. */
    private static final byte TERM_TAG = 8;

    /** A disk writes each of these whole or not at all, in any order. */
    private static final int SECTOR_BYTES = 512;

    /** The segment still being written has no last index. */
    private record Segment(Path path, long first, OptionalLong last) {}

    private final Segment segment;
    private final byte[] bytes;
    private long lastTerm;

    private Segments(Segment segment) throws IOException {
        this.segment = segment;
        this.bytes = Files.readAllBytes(segment.path);
    }

    /** Gives the term of the last entry, or 0. */
    static long verify(Path folder, long firstNeeded) throws IOException {
        List<Segment> segments = DataFolder.list(folder).stream()
                .flatMap(file -> named(file).stream())
                .sorted(Comparator.comparingLong(Segment::first))
                .toList();
        long next = firstNeeded;
        long lastTerm = 0;
        for (Segment segment : segments) {
            if (segment.first > next) {
                throw DataFolder.damaged(folder, "entries " + next + " to " + (segment.first - 1) + " are missing");
            }
            Segments file = new Segments(segment);
            next = Math.max(next, segment.first + file.verify(segment.equals(segments.getLast())));
            lastTerm = Math.max(lastTerm, file.lastTerm);
        }
        return lastTerm;
    }

    private static Optional<Segment> named(Path file) {
        Matcher name = NAME.matcher(file.getFileName().toString());
        if (!name.matches()) return Optional.empty();
        if (name.group(3) != null)
            return Optional.of(new Segment(file, Long.parseLong(name.group(3)), OptionalLong.empty()));
        return Optional.of(
                new Segment(file, Long.parseLong(name.group(1)), OptionalLong.of(Long.parseLong(name.group(2)))));
    }

    /** Gives the number of entries. */
    private long verify(boolean newest) throws IOException {
        boolean mayBeTorn = newest && segment.last.isEmpty();
        int header = Arrays.mismatch(bytes, 0, Math.min(bytes.length, HEADER.length), HEADER, 0, HEADER.length);
        if (header >= 0) {
            if (mayBeTorn && isZeroFrom(header)) return 0;
            throw DataFolder.damaged(segment.path, "its header is wrong");
        }
        int at = HEADER.length;
        long count = 0;
        for (; isIntact(at); at = (int) endOfEntry(at)) {
            count++;
            lastTerm = termOf(at);
        }
        if (!isZeroFrom(at)) {
            if (!mayBeTorn || !isTornAt(at))
                throw DataFolder.damaged(segment.path, "the entry at byte " + at + " is not intact");
            cutOff(at);
        }
        if (segment.last.isPresent() && segment.first + count - 1 != segment.last.getAsLong()) {
            throw DataFolder.damaged(segment.path, "it ends early");
        }
        return count;
    }

    /** A torn entry is the last thing written. A damaged length could hide later entries, so they are looked for. */
    private boolean isTornAt(int at) {
        long end = endOfEntry(at);
        return (end > bytes.length || (isZeroFrom((int) end) && lacksAPart(at, (int) end)))
                && IntStream.range(at + 1, bytes.length).noneMatch(this::isIntact);
    }

    /** An entry that is all there and yet wrong has rotted, and may well have been acknowledged. */
    private boolean lacksAPart(int at, int end) {
        return bytes[end - 1] == 0
                || IntStream.rangeClosed(at / SECTOR_BYTES, (end - 1) / SECTOR_BYTES)
                        .anyMatch(sector -> isZero(
                                Math.max(at, sector * SECTOR_BYTES), Math.min(end, (sector + 1) * SECTOR_BYTES)));
    }

    private void cutOff(int at) throws IOException {
        LOG.warn("dropping the unfinished write at byte {} of {}", at, segment.path);
        try (FileChannel file = FileChannel.open(segment.path, StandardOpenOption.WRITE)) {
            file.truncate(at).force(true);
        }
    }

    private boolean isIntact(int at) {
        long end = endOfEntry(at);
        if (end > bytes.length || bytes[at] == 0 || bytes[endOfLength(at)] != TERM_TAG) return false;
        int checksumAt = (int) end - Integer.BYTES;
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, at, checksumAt - at);
        return (int) checksum.getValue() == ByteBuffer.wrap(bytes).getInt(checksumAt);
    }

    private long termOf(int at) throws IOException {
        int term = endOfLength(at) + 1;
        return CodedInputStream.newInstance(bytes, term, bytes.length - term).readUInt64();
    }

    private long endOfEntry(int at) {
        int end = endOfLength(at);
        long length = 0;
        for (int i = end - 1; i >= at; i--) length = length << 7 | (bytes[i] & 0x7F);
        return end + length + Integer.BYTES;
    }

    private int endOfLength(int at) {
        int end = at;
        while (end < bytes.length && end < at + 4 && bytes[end] < 0) end++;
        return Math.min(end + 1, bytes.length);
    }

    private boolean isZeroFrom(int at) {
        return isZero(at, bytes.length);
    }

    private boolean isZero(int from, int to) {
        for (int i = from; i < to; i++) {
            if (bytes[i] != 0) return false;
        }
        return true;
    }
}
