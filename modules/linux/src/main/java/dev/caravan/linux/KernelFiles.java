package dev.caravan.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;

/** Reads and writes the small text files of /proc and /sys, which may vanish at any moment. */
public final class KernelFiles {
    private KernelFiles() {}

    /** A file's text without surrounding space, or nothing if it cannot be read. */
    public static Optional<String> read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return Optional.of(new String(in.readAllBytes(), UTF_8).strip());
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** A file's lines; none if it cannot be read. */
    public static List<String> lines(Path file) {
        return read(file).map(text -> text.lines().toList()).orElse(List.of());
    }

    /** The first word after {@code label}, on the line that starts with it. */
    public static Optional<String> field(Path file, String label) {
        for (String line : lines(file)) {
            if (line.startsWith(label))
                return words(line.substring(label.length())).stream().findFirst();
        }
        return Optional.empty();
    }

    public static List<String> words(String text) {
        var words = new ArrayList<String>();
        for (var tokens = new StringTokenizer(text); tokens.hasMoreTokens(); ) words.add(tokens.nextToken());
        return words;
    }

    /** The process IDs that a file lists. */
    static List<Integer> pids(Path file) {
        return words(read(file).orElse("")).stream().map(Integer::valueOf).toList();
    }

    static void write(Path file, Object value) throws IOException {
        try {
            Files.writeString(file, value.toString(), StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new IOException("cannot write " + value + " to " + file + " (" + e + ")", e);
        }
    }
}
