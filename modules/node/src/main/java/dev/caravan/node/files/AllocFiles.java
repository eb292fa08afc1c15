package dev.caravan.node.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.node.error.NodeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.nio.channels.Channels;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An allocation's files as the API may see them: nothing outside its folder, and no file in a task's secrets/. Paths
 * are relative to the folder. Every method refuses with a {@link NodeException}.
 */
public final class AllocFiles {
    private static final Set<String> HIDDEN = Set.of("secrets", "private");
    private static final int SNIFFED_BYTES = 512;

    private interface Access<T> {
        T apply(Path real) throws IOException;
    }

    private final AllocFolder folder;
    private final FolderChanges changes;

    public AllocFiles(AllocFolder folder, FolderChanges changes) {
        this.folder = folder;
        this.changes = changes;
    }

    public List<FileInfo> list(String path) {
        return access(path, real -> {
            if (!Files.readAttributes(real, BasicFileAttributes.class).isDirectory()) {
                throw NodeException.badRequest(path + " is not a directory");
            }
            var infos = new ArrayList<FileInfo>();
            try (var pinned = new PinnedFolder(real);
                    DirectoryStream<Path> files = Files.newDirectoryStream(pinned.path())) {
                for (Path file : files) {
                    try {
                        infos.add(FileInfo.of(file, ""));
                    } catch (NoSuchFileException _) {
                        // Deleted while we were listing.
                    }
                }
            }
            infos.sort(Comparator.comparing(FileInfo::name));
            return infos;
        });
    }

    public FileInfo stat(String path) {
        return access(path, real -> FileInfo.of(real, contentType(real)));
    }

    /** The file's bytes from {@code offset} on. The caller closes the stream. */
    public InputStream read(String path, long offset) {
        if (offset < 0) throw NodeException.badRequest("offset must not be negative");
        return access(
                path,
                real -> Channels.newInputStream(
                        AllocFolder.open(unlessSecret(real, path)).position(offset)));
    }

    /** With {@code follow}, the stream goes on until the file is deleted. */
    public Frames stream(String path, Position position, boolean follow) {
        return access(path, real -> new FileFrames(unlessSecret(real, path), path, position, follow ? changes : null));
    }

    /** A task's log. The stream waits for more for as long as {@code moreToCome}, if given, says so. */
    public Frames logs(String task, String stream, Position position, @Nullable BooleanSupplier moreToCome) {
        if (!stream.equals("stdout") && !stream.equals("stderr")) {
            throw NodeException.badRequest("must provide log type (stdout/stderr)");
        }
        String prefix = task + "." + stream + ".";
        return access(
                "alloc/logs",
                real -> moreToCome == null
                        ? new LogFrames(unlessSecret(real, "alloc/logs"), prefix, position, null, () -> false)
                        : new LogFrames(unlessSecret(real, "alloc/logs"), prefix, position, changes, moreToCome));
    }

    private <T> T access(String path, Access<T> access) {
        try {
            return access.apply(folder.confine(Path.of(folder.root() + "/" + path)));
        } catch (NoSuchFileException _) {
            throw NodeException.notFound(path + ": no such file or directory");
        } catch (AccessDeniedException e) {
            throw NodeException.forbidden(path + ": " + requireNonNullElse(e.getReason(), "permission denied"));
        } catch (IOException | InvalidPathException e) {
            throw NodeException.badRequest(path + ": " + e.getMessage());
        }
    }

    private Path unlessSecret(Path real, String path) {
        if (isSecret(real)) throw NodeException.forbidden("Reading secret file prohibited: " + path);
        return real;
    }

    private boolean isSecret(Path real) {
        Path inside = folder.root().relativize(real);
        return inside.getNameCount() >= 2
                && !real.startsWith(folder.shared())
                && HIDDEN.contains(inside.getName(1).toString());
    }

    private String contentType(Path real) throws IOException {
        if (!Files.isRegularFile(real) || isSecret(real)) return "application/octet-stream";
        if (real.toString().endsWith(".json")) return "application/json";
        try (InputStream in = Channels.newInputStream(AllocFolder.open(real))) {
            byte[] head = in.readNBytes(SNIFFED_BYTES);
            String known = URLConnection.guessContentTypeFromStream(new ByteArrayInputStream(head));
            if (known != null) return known;
            boolean binary =
                    new String(head, ISO_8859_1).chars().anyMatch(c -> c < ' ' && "\t\n\f\r\033".indexOf(c) < 0);
            return binary ? "application/octet-stream" : "text/plain; charset=utf-8";
        }
    }
}
