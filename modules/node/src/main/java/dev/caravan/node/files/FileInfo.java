package dev.caravan.node.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.caravan.model.codec.OmitEmpty;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Map;

/**
 * A file as the API describes it.
 *
 * @param fileMode as Go prints it, such as {@code -rw-r--r--}
 * @param contentType empty in a listing
 */
public record FileInfo(
        String name,
        boolean isDir,
        long size,
        String fileMode,
        Instant modTime,
        @OmitEmpty String contentType) {
    private static final int TYPE_MASK = 0170000;
    private static final Map<Integer, String> TYPE_LETTERS =
            Map.of(0040000, "d", 0120000, "L", 0010000, "p", 0140000, "S", 0060000, "D", 0020000, "Dc");

    static FileInfo of(Path file, String contentType) throws IOException {
        PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
        int mode = (int) Files.getAttribute(file, "unix:mode", NOFOLLOW_LINKS);
        String letters = TYPE_LETTERS.getOrDefault(mode & TYPE_MASK, "")
                + ((mode & 04000) == 0 ? "" : "u")
                + ((mode & 02000) == 0 ? "" : "g")
                + ((mode & 01000) == 0 ? "" : "t");
        return new FileInfo(
                String.valueOf(file.getFileName()),
                attributes.isDirectory(),
                attributes.size(),
                (letters.isEmpty() ? "-" : letters) + PosixFilePermissions.toString(attributes.permissions()),
                attributes.lastModifiedTime().toInstant(),
                contentType);
    }
}
