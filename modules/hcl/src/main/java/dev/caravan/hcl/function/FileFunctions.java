package dev.caravan.hcl.function;

import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.text.SlashPaths;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions over files and paths. */
final class FileFunctions {
    private FileFunctions() {}

    static @Nullable Builtin find(String name, FileAccess files) {
        return switch (name) {
            case "abspath" ->
                Builtin.ofText(path -> files.resolve(path).normalize().toString());
            case "basename" -> Builtin.ofText(SlashPaths::base);
            case "dirname" -> Builtin.ofText(SlashPaths::folder);
            case "pathexpand" -> Builtin.ofText(path -> expand(path, files));
            case "file" -> Builtin.ofText(path -> EncodingFunctions.utf8(read(path, files), path));
            case "filebase64" -> Builtin.ofText(path -> Base64.getEncoder().encodeToString(read(path, files)));
            case "fileexists" -> Builtin.of(path -> Value.of(exists(path.asString(), files)));
            case "fileset" ->
                Builtin.of((folder, pattern) -> matching(files.resolve(folder.asString()), pattern.asString()));
            default -> null;
        };
    }

    private static String expand(String path, FileAccess files) {
        if (!path.startsWith("~")) return path;
        if (path.equals("~") || path.startsWith("~/"))
            return files.resolve(path).normalize().toString();
        throw new ValueException("only the current user's home can be expanded");
    }

    private static byte[] read(String path, FileAccess files) {
        try (InputStream in = Files.newInputStream(files.resolve(path))) {
            byte[] content = in.readNBytes(Limits.FILE_BYTES + 1);
            if (content.length <= Limits.FILE_BYTES) return content;
            throw new LimitException(path + " is larger than the limit of " + (Limits.FILE_BYTES >> 20) + " MiB");
        } catch (NoSuchFileException e) {
            throw new ValueException("no file exists at " + path);
        } catch (AccessDeniedException e) {
            throw new ValueException("there is no permission to read " + path);
        } catch (IOException e) {
            throw new ValueException("cannot read " + path + ": " + e.getMessage());
        }
    }

    private static boolean exists(String path, FileAccess files) {
        Path file = files.resolve(path);
        if (Files.exists(file) && !Files.isRegularFile(file)) throw new ValueException(path + " is not a regular file");
        return Files.exists(file);
    }

    private static Value matching(Path folder, String pattern) {
        // The folders that the pattern names outright need no search, and may be links or lie outside.
        int wildcard = IntStream.range(0, pattern.length())
                .filter(i -> "*?[{\\".indexOf(pattern.charAt(i)) >= 0)
                .findFirst()
                .orElse(pattern.length());
        int split = pattern.lastIndexOf('/', wildcard) + 1;
        String glob = pattern.substring(split);
        int depth = glob.contains("**") ? Limits.NESTING : glob.split("/", -1).length;
        try {
            Path start = folder.resolve("./" + pattern.substring(0, split)).normalize();
            if (!Files.isDirectory(start)) return Sequence.set(List.of());
            PathMatcher matcher = FileSystems.getDefault()
                    .getPathMatcher("glob:" + glob.replace("**/", "{**/,}").replace("[^", "[!"));
            try (Stream<Path> found = Files.walk(start, depth, FileVisitOption.FOLLOW_LINKS)) {
                return Sequence.set(
                        found.filter(file -> Files.isRegularFile(file) && matcher.matches(start.relativize(file)))
                                .map(file -> Value.of(
                                        folder.normalize().relativize(file).toString()))
                                .toList());
            }
        } catch (IllegalArgumentException e) {
            throw new ValueException("\"" + pattern + "\" is not a valid pattern");
        } catch (IOException | UncheckedIOException e) {
            throw new ValueException("cannot search " + folder + ": " + e.getMessage());
        }
    }
}
