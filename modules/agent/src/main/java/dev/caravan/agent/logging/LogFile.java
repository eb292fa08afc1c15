package dev.caravan.agent.logging;

import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file of lines. When it is too large or too old it is renamed to {@code NAME-TIMESTAMP.EXTENSION}. */
public final class LogFile implements AutoCloseable {
    /**
     * @param bytes 0 for no limit
     * @param keptFiles how many rotated files stay; 0 for all
     */
    public record Rotation(long bytes, Duration after, int keptFiles) {}

    private final @Nullable Set<PosixFilePermission> mode;
    private final Path file;
    private final Rotation rotation;
    private final String stem;
    private final String extension;
    private OutputStream out;
    private long size;
    private Instant openedAt = Instant.now();

    /** @param mode null to leave it to the umask */
    public LogFile(Path file, Rotation rotation, @Nullable Set<PosixFilePermission> mode) throws IOException {
        this.file = file.toAbsolutePath();
        this.rotation = rotation;
        this.mode = mode;
        String name = String.valueOf(file.getFileName());
        int dot = name.lastIndexOf('.');
        stem = dot > 0 ? name.substring(0, dot) : name;
        extension = dot > 0 ? name.substring(dot) : ".log";
        out = open();
        size = Files.size(file);
    }

    public void write(byte[] line) throws IOException {
        boolean full = rotation.bytes() > 0 && size >= rotation.bytes();
        // A device, a pipe or a link, such as /dev/stdout, stays where it is.
        if ((full || Instant.now().isAfter(openedAt.plus(rotation.after()))) && !isSpecial()) rotate();
        out.write(line);
        size += line.length;
    }

    @Override
    public void close() throws IOException {
        out.close();
    }

    private boolean isSpecial() {
        return Files.exists(file) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS);
    }

    private OutputStream open() throws IOException {
        if (mode != null && !isSpecial()) {
            if (Files.notExists(file)) Files.createFile(file, PosixFilePermissions.asFileAttribute(mode));
            Files.setPosixFilePermissions(file, mode);
        }
        return new FileOutputStream(file.toFile(), true);
    }

    private void rotate() throws IOException {
        openedAt = Instant.now();
        size = 0;
        long stamp = ChronoUnit.NANOS.between(Instant.EPOCH, openedAt);
        if (Files.exists(file)) Files.move(file, file.resolveSibling(stem + "-" + stamp + extension));
        OutputStream next = open();
        out.close();
        out = next;
        if (rotation.keptFiles() > 0) prune();
    }

    private void prune() throws IOException {
        Predicate<String> rotated = Pattern.compile(Pattern.quote(stem) + "-[0-9]+" + Pattern.quote(extension))
                .asMatchPredicate();
        try (Stream<Path> files = Files.list(requireNonNull(file.getParent()))) {
            List<Path> old = files.filter(found -> rotated.test(String.valueOf(found.getFileName())))
                    .sorted(Comparator.reverseOrder())
                    .skip(rotation.keptFiles())
                    .toList();
            for (Path each : old) Files.delete(each);
        }
    }
}
