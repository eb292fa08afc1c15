package dev.caravan.cli.debug;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.caravan.cli.output.CommandException;
import dev.caravan.model.codec.JsonCodec;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** The folder that a capture fills, which only its owner can read. Safe for any thread. */
final class Bundle {
    private final Path folder;
    private final Set<String> files = new TreeSet<>();
    private boolean sealed;

    Bundle(Path folder) throws IOException {
        this.folder = folder;
        Files.createDirectories(requireNonNull(folder.toAbsolutePath().getParent()));
        Files.createDirectory(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** A name that an agent chose, made fit to be one part of a path. */
    static String segment(String name) {
        return name.replaceAll("^\\.|[^A-Za-z0-9._-]", "_");
    }

    /** Does nothing once the bundle is sealed, which is how streams that are still open come to an end. */
    synchronized void append(String file, byte[] bytes) {
        if (sealed) return;
        Path path = folder.resolve(file);
        try {
            if (files.add(file)) Files.createDirectories(requireNonNull(path.getParent()));
            Files.write(path, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw CommandException.cannot("write " + path, e);
        }
    }

    synchronized void seal() {
        List<String> listed = List.copyOf(files);
        String links = listed.stream()
                .map("<li><a href=\"%1$s\">%1$s</a></li>\n"::formatted)
                .collect(Collectors.joining());
        append("index.json", JsonCodec.write(listed));
        append(
                "index.html",
                ("<!DOCTYPE html>\n<title>Debug bundle</title>\n<ul>\n" + links + "</ul>\n").getBytes(UTF_8));
        sealed = true;
    }

    /** Packs the sealed folder into a file beside it, and deletes it. */
    synchronized Path archive() throws IOException {
        Path archive = Files.createFile(
                folder.resolveSibling(folder.getFileName() + ".tar.gz"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        try (var tar = new TarArchiveOutputStream(
                new GZIPOutputStream(new BufferedOutputStream(Files.newOutputStream(archive))))) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (String file : files) {
                tar.putArchiveEntry(new TarArchiveEntry(folder.resolve(file), folder.getFileName() + "/" + file));
                Files.copy(folder.resolve(file), tar);
                tar.closeArchiveEntry();
            }
        }
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path each : all.sorted(Comparator.reverseOrder()).toList()) Files.delete(each);
        }
        return archive;
    }
}
