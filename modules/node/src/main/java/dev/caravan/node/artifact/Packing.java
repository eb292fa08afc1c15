package dev.caravan.node.artifact;

import dev.caravan.node.files.Unpacker;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;

/** How a download is packed, named by its file's ending. An empty one is not packed. */
record Packing(String ending) {
    /** An ending comes before any shorter one that it ends with. */
    private static final List<String> ENDINGS = List.of(
            "tar.gz", "tar.bz2", "tar.xz", "tar.zst", "tgz", "tbz2", "txz", "tzst", "tar", "zip", "gz", "bz2", "xz",
            "zst");

    /** @param option an ending, "false" to leave the file as it is, or empty or "true" to go by its name */
    static Packing of(String option, String fileName) {
        return new Packing(
                switch (option.toLowerCase(Locale.ROOT)) {
                    case "false", "f", "0" -> "";
                    case "", "true", "t", "1" ->
                        ENDINGS.stream()
                                .filter(known -> fileName.endsWith("." + known))
                                .findFirst()
                                .orElse("");
                    case String named when ENDINGS.contains(named) -> named;
                    default ->
                        throw new IllegalArgumentException(
                                "archive must be false or one of " + String.join(", ", ENDINGS));
                });
    }

    boolean isPacked() {
        return !ending.isEmpty();
    }

    /** A file that is only compressed keeps its name, less the ending. */
    void unpack(Path file, String fileName, Unpacker unpacker) throws IOException {
        if (ending.equals("zip")) {
            unpacker.zip(file);
            return;
        }
        try (var raw = new BufferedInputStream(Files.newInputStream(file));
                InputStream content = decompress(raw)) {
            if (ending.startsWith("t")) unpacker.tar(content);
            else unpacker.file(fileName.replaceFirst("\\." + ending + "$", ""), content);
        }
    }

    private InputStream decompress(InputStream raw) throws IOException {
        return switch (ending.replaceFirst("^t(ar\\.)?", "")) {
            case "gz" ->
                GzipCompressorInputStream.builder()
                        .setInputStream(raw)
                        .setDecompressConcatenated(true)
                        .get();
            case "bz2" -> new BZip2CompressorInputStream(raw, true);
            case "xz" ->
                XZCompressorInputStream.builder()
                        .setInputStream(raw)
                        .setDecompressConcatenated(true)
                        .get();
            case "zst" -> new ZstdCompressorInputStream(raw);
            default -> raw;
        };
    }
}
