package dev.caravan.agent.logging;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code log_file}. When it is too large or too old it is renamed to {@code NAME-TIMESTAMP.EXTENSION}. */
final class LogFile implements AutoCloseable {
    private final Path file;
    private final LogOptions options;
    private final String stem;
    private final String extension;
    private OutputStream out;
    private long size;
    private Instant openedAt = Instant.now();

    LogFile(Path file, LogOptions options) throws IOException {
        this.file = file.toAbsolutePath();
        this.options = options;
        String name = String.valueOf(file.getFileName());
        int dot = name.lastIndexOf('.');
        stem = dot > 0 ? name.substring(0, dot) : name;
        extension = dot > 0 ? name.substring(dot) : ".log";
        out = new FileOutputStream(file.toFile(), true);
        size = Files.size(file);
    }

    void write(byte[] line) throws IOException {
        boolean full = options.rotateBytes() > 0 && size >= options.rotateBytes();
        if (full || Instant.now().isAfter(openedAt.plus(options.rotateAfter()))) rotate();
        out.write(line);
        size += line.length;
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    private void rotate() throws IOException {
        openedAt = Instant.now();
        size = 0;
        long stamp = ChronoUnit.NANOS.between(Instant.EPOCH, openedAt);
        if (Files.exists(file)) Files.move(file, file.resolveSibling(stem + "-" + stamp + extension));
        OutputStream next = new FileOutputStream(file.toFile(), true);
        out.close();
        out = next;
        if (options.keptFiles() > 0) prune();
    }

    private void prune() throws IOException {
        Predicate<String> rotated = Pattern.compile(Pattern.quote(stem) + "-[0-9]+" + Pattern.quote(extension))
                .asMatchPredicate();
        try (Stream<Path> files = Files.list(requireNonNull(file.getParent()))) {
            List<Path> old = files.filter(found -> rotated.test(String.valueOf(found.getFileName())))
                    .sorted(Comparator.reverseOrder())
                    .skip(options.keptFiles())
                    .toList();
            for (Path each : old) Files.delete(each);
        }
    }
}
