package dev.caravan.state.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.caravan.model.Digest;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.state.Settings;
import dev.caravan.state.State;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * A snapshot as operators save and restore it: a gzipped tar of {@code meta.json}, {@code state.bin} and their
 * {@code SHA256SUMS}. Nomad's CLI checks for that wrapping, but the state inside is Caravan's own.
 */
public record Backup(Meta meta, State state) {
    private static final String META = "meta.json";
    private static final String STATE = "state.bin";
    private static final String SUMS = "SHA256SUMS";
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int MAX_SMALL_FILE_BYTES = 1 << 16;

    /**
     * @param id the term, the index and the time in milliseconds, joined by dashes
     * @param size of {@code state.bin}
     */
    public record Meta(int version, String id, long index, long term, long size) {
        public Instant created() {
            return Instant.ofEpochMilli(Long.parseLong(id.substring(id.lastIndexOf('-') + 1)));
        }
    }

    /** The state is encoded twice, since a tar names each size first, and that way it is never in memory whole. */
    public static byte[] write(State state, long term, Instant now) throws IOException {
        MessageDigest stateSum = Digest.sha256();
        long size = Framing.write(state, new DigestOutputStream(OutputStream.nullOutputStream(), stateSum));
        byte[] meta = JsonCodec.write(
                new Meta(1, term + "-" + state.index() + "-" + now.toEpochMilli(), state.index(), term, size));
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(
                new BufferedOutputStream(new GZIPOutputStream(archive, BUFFER_BYTES), BUFFER_BYTES))) {
            add(tar, META, meta);
            begin(tar, STATE, size);
            Framing.write(state, tar);
            tar.closeArchiveEntry();
            add(tar, SUMS, sums(Digest.sha256(meta), stateSum.digest()).getBytes(UTF_8));
        }
        return archive.toByteArray();
    }

    /** @throws IOException with the reason, if it is damaged, not Caravan's, or of a newer Caravan */
    public static Backup read(byte[] archive) throws IOException {
        if (!isArchive(archive)) throw new IOException("it is not a snapshot");
        Meta meta;
        try {
            meta = verify(archive);
        } catch (IOException | RuntimeException e) {
            throw new IOException("it is damaged: " + requireNonNullElse(e.getMessage(), "it ends early"), e);
        }
        try (var tar = new TarArchiveInputStream(unzip(archive))) {
            expect(tar, META);
            expect(tar, STATE);
            return new Backup(meta, Framing.read(tar));
        } catch (CodecException | IllegalStateException | UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Tells an entry of the log that restores a snapshot from one that holds commands. */
    public static boolean isArchive(byte[] bytes) {
        return bytes.length > 1 && ((bytes[0] & 0xFF) | (bytes[1] & 0xFF) << 8) == GZIPInputStream.GZIP_MAGIC;
    }

    /** The saved state as it takes the place of the current one, at an index above both. */
    public State replacing(State current) {
        long index = Math.max(current.index(), state.index()) + 1;
        Settings settings = state.settings()
                .with()
                .featureLevel(Math.max(
                        current.settings().featureLevel(), state.settings().featureLevel()))
                .restoreIndex(index)
                .build();
        return state.with().index(index).settings(settings).build();
    }

    /** Without the keys, so that its variables can never be read and no identity can be forged from it. */
    public byte[] redacted() throws IOException {
        return write(state.withSettings(state.settings().withRootKeys(List.of())), meta.term, meta.created());
    }

    /** Checks every byte before any is decoded. */
    private static Meta verify(byte[] archive) throws IOException {
        try (InputStream unzipped = unzip(archive);
                var tar = new TarArchiveInputStream(unzipped)) {
            expect(tar, META);
            byte[] meta = tar.readNBytes(MAX_SMALL_FILE_BYTES);
            expect(tar, STATE);
            MessageDigest stateSum = Digest.sha256();
            tar.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), stateSum));
            expect(tar, SUMS);
            Set<String> listed = new String(tar.readNBytes(MAX_SMALL_FILE_BYTES), UTF_8)
                    .lines()
                    .collect(toSet());
            if (!listed.equals(
                    sums(Digest.sha256(meta), stateSum.digest()).lines().collect(toSet()))) {
                throw new IOException("its checksums do not match");
            }
            unzipped.transferTo(OutputStream.nullOutputStream()); // gzip's own checksum is at the very end
            return JsonCodec.read(Meta.class, meta);
        }
    }

    private static InputStream unzip(byte[] archive) throws IOException {
        return new BufferedInputStream(
                new GZIPInputStream(new ByteArrayInputStream(archive), BUFFER_BYTES), BUFFER_BYTES);
    }

    private static void expect(TarArchiveInputStream tar, String name) throws IOException {
        TarArchiveEntry entry = tar.getNextEntry();
        if (entry == null || !entry.getName().equals(name)) throw new IOException("it lacks " + name);
    }

    private static void add(TarArchiveOutputStream tar, String name, byte[] content) throws IOException {
        begin(tar, name, content.length);
        tar.write(content);
        tar.closeArchiveEntry();
    }

    private static void begin(TarArchiveOutputStream tar, String name, long size) throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(size);
        entry.setMode(0600);
        tar.putArchiveEntry(entry);
    }

    private static String sums(byte[] meta, byte[] state) {
        return HexFormat.of().formatHex(meta) + "  " + META + "\n"
                + HexFormat.of().formatHex(state) + "  " + STATE + "\n";
    }
}
