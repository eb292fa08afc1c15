package dev.caravan.cluster;

import dev.caravan.linux.DurableFiles;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/** One snapshot on disk: a CRC-32C, and then the state that it covers. The name says which entry is the last in it. */
record SnapshotFile(Path path, long term, long index) {
    private static final Pattern NAME = Pattern.compile("snapshot\\.(\\d{1,18})_(\\d{1,18})");
    private static final int BUFFER_BYTES = 1 << 16;

    static Optional<SnapshotFile> named(Path path) {
        Matcher name = NAME.matcher(path.getFileName().toString());
        if (!name.matches()) return Optional.empty();
        return Optional.of(new SnapshotFile(path, Long.parseLong(name.group(1)), Long.parseLong(name.group(2))));
    }

    static SnapshotFile write(Path folder, long term, long index, LogApplier.Snapshot state) throws IOException {
        Path path = folder.resolve("snapshot." + term + "_" + index);
        DurableFiles.write(path, file -> {
            CRC32C checksum = new CRC32C();
            var checked = new CheckedOutputStream(Channels.newOutputStream(file.position(Integer.BYTES)), checksum);
            OutputStream out = new BufferedOutputStream(checked, BUFFER_BYTES) {
                // The writer may close its stream, but the checksum is still to come.
                @Override
                public void close() {}
            };
            state.writeTo(out);
            out.flush();
            file.write(ByteBuffer.allocate(Integer.BYTES).putInt(0, (int) checksum.getValue()), 0);
        });
        return new SnapshotFile(path, term, index);
    }

    long size() {
        return path.toFile().length();
    }

    void verify() throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] stored = in.readNBytes(Integer.BYTES);
            CRC32C checksum = new CRC32C();
            in.transferTo(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
            if (stored.length < Integer.BYTES || ByteBuffer.wrap(stored).getInt() != (int) checksum.getValue()) {
                throw DataFolder.damaged(path, "its checksum does not match");
            }
        }
    }

    void readInto(LogApplier applier) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(path), BUFFER_BYTES)) {
            in.skipNBytes(Integer.BYTES);
            applier.restore(in);
        }
    }
}
