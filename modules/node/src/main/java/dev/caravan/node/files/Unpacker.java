package dev.caravan.node.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Writes the entries of an archive into a folder that nobody else changes. It never writes through a link. */
public final class Unpacker {
    private static final int MODE_FILE = 0644;
    private static final int MODE_FOLDER = 0755;
    private static final int MODE_OWNER = 0700;
    private static final int PERMISSIONS = 0777;
    private static final int PERMISSIONS_AND_FLAGS = 07777;
    private static final int MAX_LINK_BYTES = 4096;

    private final Path root;
    private final Allowance bytes;
    private final Allowance entries;
    private final boolean exact;

    /** @param exact keep the owners and the special bits that a tar gives, which takes root */
    public Unpacker(Path root, Allowance bytes, Allowance entries, boolean exact) {
        this.root = root;
        this.bytes = bytes;
        this.entries = entries;
        this.exact = exact;
    }

    /** Devices and pipes are left out. */
    public void tar(InputStream archive) throws IOException {
        var tar = new TarArchiveInputStream(archive, UTF_8.name());
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            if (entry.isCharacterDevice() || entry.isBlockDevice() || entry.isFIFO()) continue;
            Path path = place(entry.getName(), entry.isDirectory());
            if (entry.isSymbolicLink()) Files.createSymbolicLink(path, pathOf(entry.getLinkName()));
            else if (entry.isLink()) Files.createLink(path, inside(entry.getLinkName()));
            else if (!entry.isDirectory()) bytes.copy(tar, path);
            if (exact) {
                Files.setAttribute(path, "unix:uid", (int) entry.getLongUserId(), NOFOLLOW_LINKS);
                Files.setAttribute(path, "unix:gid", (int) entry.getLongGroupId(), NOFOLLOW_LINKS);
            }
            finish(path, entry.getMode(), entry.getLastModifiedTime());
        }
    }

    public void zip(Path archive) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                Path path = place(entry.getName(), entry.isDirectory());
                try (InputStream content = zip.getInputStream(entry)) {
                    if (entry.isUnixSymlink())
                        Files.createSymbolicLink(path, pathOf(new String(content.readNBytes(MAX_LINK_BYTES), UTF_8)));
                    else if (!entry.isDirectory()) bytes.copy(content, path);
                }
                int usual = entry.isDirectory() ? MODE_FOLDER : MODE_FILE;
                finish(path, entry.getUnixMode() == 0 ? usual : entry.getUnixMode(), entry.getLastModifiedTime());
            }
        }
    }

    /** One file from elsewhere, under a name that is not trusted either. */
    public void file(String name, InputStream content) throws IOException {
        Path path = place(name, false);
        bytes.copy(content, path);
        finish(path, MODE_FILE, null);
    }

    /** Makes room for an entry, in place of an earlier one of its name. */
    private Path place(String name, boolean folder) throws IOException {
        entries.spend(1);
        Path path = inside(name);
        if (!(folder && Files.isDirectory(path, NOFOLLOW_LINKS))) {
            if (path.equals(root)) throw new IOException("a file has no name");
            Files.deleteIfExists(path);
        }
        Files.createDirectories(folder ? path : AllocFolder.parent(path));
        return path;
    }

    private Path inside(String name) throws IOException {
        Path path = root;
        for (Path part : pathOf(name)) {
            if (part.toString().equals("..")) throw new IOException("entry contains '..': " + name);
            if (Files.isSymbolicLink(path)) throw new IOException("entry lies behind a symbolic link: " + name);
            path = path.resolve(part).normalize();
        }
        return path;
    }

    private void finish(Path path, int mode, @Nullable FileTime modified) throws IOException {
        if (Files.isSymbolicLink(path)) return;
        if (modified != null) Files.setLastModifiedTime(path, modified);
        // Without root, a folder that is read-only could not be filled.
        int needed = Files.isDirectory(path) && !exact ? MODE_OWNER : 0;
        Files.setAttribute(path, "unix:mode", (mode & (exact ? PERMISSIONS_AND_FLAGS : PERMISSIONS)) | needed);
    }

    private static Path pathOf(String name) throws IOException {
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new IOException("an entry's name cannot be used: " + e.getMessage(), e);
        }
    }
}
