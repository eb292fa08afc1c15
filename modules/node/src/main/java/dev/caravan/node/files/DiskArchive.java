package dev.caravan.node.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.caravan.model.job.TaskGroup;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** An ephemeral disk on its way to another node: a tar of alloc/data and of each task's local/, and never of secrets. */
public final class DiskArchive {
    private static final int PERMISSIONS_AND_FLAGS = 07777;

    private DiskArchive() {}

    /** The allocation's tasks must be dead. Links are stored, and not followed. */
    public static void write(AllocFolder folder, TaskGroup group, OutputStream out) throws IOException {
        var tar = new TarArchiveOutputStream(out, UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
        for (Path kept : folder.disk(group)) {
            if (Files.isDirectory(kept, NOFOLLOW_LINKS)) add(tar, folder.root(), kept);
        }
        tar.finish();
    }

    /** Unpacks a disk into a new folder that is laid out as an allocation's. Only root can keep the files' owners. */
    public static AllocFolder read(Path archive, Path target, boolean asRoot) throws IOException {
        try (var in = new BufferedInputStream(Files.newInputStream(archive))) {
            new Unpacker(Files.createDirectory(target), Allowance.unlimited(), Allowance.unlimited(), asRoot).tar(in);
        }
        return new AllocFolder(target);
    }

    private static void add(TarArchiveOutputStream tar, Path root, Path path) throws IOException {
        BasicFileAttributes kind = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
        if (kind.isOther()) return;
        String name = root.relativize(path) + (kind.isDirectory() ? "/" : "");
        var entry =
                kind.isSymbolicLink() ? new TarArchiveEntry(name, TarConstants.LF_SYMLINK) : new TarArchiveEntry(name);
        if (kind.isSymbolicLink())
            entry.setLinkName(Files.readSymbolicLink(path).toString());
        if (kind.isRegularFile()) entry.setSize(kind.size());
        entry.setModTime(kind.lastModifiedTime());
        entry.setMode(unix(path, "mode") & PERMISSIONS_AND_FLAGS);
        entry.setUserId(Integer.toUnsignedLong(unix(path, "uid")));
        entry.setGroupId(Integer.toUnsignedLong(unix(path, "gid")));
        tar.putArchiveEntry(entry);
        if (kind.isRegularFile()) Files.copy(path, tar);
        tar.closeArchiveEntry();
        if (!kind.isDirectory()) return;
        try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
            for (Path child : children) add(tar, root, child);
        }
    }

    private static int unix(Path path, String attribute) throws IOException {
        return (Integer) Files.getAttribute(path, "unix:" + attribute, NOFOLLOW_LINKS);
    }
}
