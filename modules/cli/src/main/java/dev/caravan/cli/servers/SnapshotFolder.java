package dev.caravan.cli.servers;

import dev.caravan.cli.output.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The snapshots that an agent keeps, named {@code PREFIX-NANOSECONDS.snap}. It never touches any other file.
 *
 * @param retain zero to keep all
 */
record SnapshotFolder(Path folder, String prefix, int retain) {
    private static final String EXTENSION = ".snap";

    void create() {
        try {
            if (!Files.isDirectory(folder)) Files.createDirectories(folder);
        } catch (IOException e) {
            throw CommandException.cannot("make the folder " + folder, e);
        }
    }

    /** Old ones are deleted only once the new one is whole on disk. */
    Path add(byte[] archive, Instant time) {
        Path file = folder.resolve(prefix + "-" + ChronoUnit.NANOS.between(Instant.EPOCH, time) + EXTENSION);
        create();
        Snapshots.write(file.toString(), archive);
        if (retain > 0) prune(file);
        return file;
    }

    /** The newest stays even if the clock has been set back. */
    private void prune(Path newest) {
        Predicate<String> isOwn = Pattern.compile(Pattern.quote(prefix) + "-[0-9]{19}" + Pattern.quote(EXTENSION))
                .asMatchPredicate();
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> surplus = files.filter(
                            file -> isOwn.test(String.valueOf(file.getFileName())) && !file.equals(newest))
                    .sorted(Comparator.reverseOrder())
                    .skip(retain - 1L)
                    .toList();
            for (Path file : surplus) Files.deleteIfExists(file);
        } catch (IOException e) {
            throw CommandException.cannot("delete old snapshots in " + folder, e);
        }
    }
}
