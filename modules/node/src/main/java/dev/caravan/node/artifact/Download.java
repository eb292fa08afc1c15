package dev.caravan.node.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.caravan.model.job.Artifact;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.files.Allowance;
import dev.caravan.node.files.Staging;
import dev.caravan.node.files.Unpacker;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings one artifact into a staging folder, checked and unpacked. It stops if its thread is interrupted. */
final class Download {
    private static final Logger LOG = LoggerFactory.getLogger(Download.class);
    private static final int MAX_CHECKSUM_FILE_BYTES = 4 << 20;
    private static final List<String> USUAL_VARIABLES =
            List.of("PATH", "HOME", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy");
    /** A link that climbs only at its start, and so goes where it seems to go. */
    private static final Pattern PLAIN_LINK = Pattern.compile("(\\.\\.?(/|$))*((?!\\.\\.(/|$))[^/]+(/|$))*");

    private final Artifact artifact;
    private final Source source;
    private final NodeConfig.Downloading limits;
    private final Map<String, String> environment = new HashMap<>(System.getenv());
    private final Path content;

    /** {@code artifact} is interpolated. */
    Download(Artifact artifact, Source source, NodeConfig.Downloading limits, Staging staging) {
        this.artifact = artifact;
        this.source = source;
        this.limits = limits;
        environment
                .keySet()
                .removeIf(name -> !USUAL_VARIABLES.contains(name)
                        && !limits.passedVariables().contains(name));
        content = staging.folder().resolve("content");
    }

    /** Returns what belongs at the destination: a file in mode "file", and otherwise a folder. */
    Path run() throws IOException, InterruptedException {
        if (source.kind() == Source.Kind.GIT) {
            requireNoChecksum();
            new Git(source, artifact.getterInsecure(), environment).cloneInto(content);
        } else {
            Files.createDirectory(content);
            try (var web = new Web(artifact.getterInsecure(), environment)) {
                if (source.kind() == Source.Kind.S3) fromS3(web);
                else keep(web.open(source.uri(), artifact.getterHeaders()), web);
            }
        }
        Path wanted = source.folder().isEmpty() ? content : select(source.folder());
        List<Path> files = dropLinksOutOf(wanted);
        if (artifact.modeKind() != Artifact.Mode.FILE) return wanted;
        if (files.size() != 1) throw new IOException("mode \"file\" needs one file, and it holds " + files.size());
        return files.getFirst();
    }

    private void fromS3(Web web) throws IOException, InterruptedException {
        S3Location location = S3Location.of(source, environment);
        try {
            boolean mayBeObject =
                    !source.fileName().isEmpty() && !location.key().isEmpty();
            if (mayBeObject
                    && (artifact.modeKind() != Artifact.Mode.DIR || packing().isPacked())) {
                keep(location.open(web, location.key()), web);
                return;
            }
        } catch (Web.Refused e) {
            if (!e.isNotFound()
                    || artifact.modeKind() == Artifact.Mode.FILE
                    || packing().isPacked()) throw e;
        }
        List<String> keys = location.list(web);
        if (keys.isEmpty()) throw new IOException("the bucket has no such object or folder (404)");
        requireNoChecksum();
        var folder = new Unpacker(content, downloadAllowance(), Allowance.unlimited(), false);
        for (String key : keys) {
            try (InputStream object = location.open(web, key)) {
                folder.file(key.substring(location.prefix().length()), object);
            }
        }
    }

    private void keep(InputStream body, Web web) throws IOException, InterruptedException {
        String name = source.option("filename").isEmpty() ? source.fileName() : source.option("filename");
        Path file = content.resolveSibling("download");
        try (body) {
            downloadAllowance().copy(body, file);
        }
        if (!source.option("checksum").isEmpty()) checksum(web).verify(file);
        if (packing().isPacked()) {
            packing()
                    .unpack(
                            file,
                            name,
                            new Unpacker(
                                    content,
                                    new Allowance(limits.maxUnpackedBytes(), "decompression_size_limit"),
                                    new Allowance(limits.maxUnpackedFiles(), "decompression_file_count_limit"),
                                    false));
        } else if (artifact.modeKind() == Artifact.Mode.FILE) {
            Files.move(file, content.resolve("file"));
        } else if (artifact.modeKind() == Artifact.Mode.DIR) {
            throw new IllegalArgumentException("mode \"dir\" needs an archive, a repository or a folder in S3");
        } else if (name.matches("\\.{0,2}|.*/.*")) {
            throw new IllegalArgumentException("it has no usable file name; set mode = \"file\" and a destination");
        } else {
            Files.move(file, content.resolve(name));
        }
    }

    private Checksum checksum(Web web) throws IOException, InterruptedException {
        String option = source.option("checksum");
        if (!option.startsWith("file:")) return Checksum.parse(option);
        Source listing = Source.parse(option.substring("file:".length()), Map.of());
        boolean sameServer = listing.uri().getAuthority().equals(source.uri().getAuthority());
        try (InputStream text = web.open(listing.uri(), sameServer ? artifact.getterHeaders() : Map.of())) {
            return Checksum.listed(new String(text.readNBytes(MAX_CHECKSUM_FILE_BYTES), UTF_8), source.fileName());
        } catch (Web.Refused e) {
            throw new IOException("cannot get the checksum file: " + e.getMessage(), e);
        }
    }

    private Packing packing() {
        return Packing.of(source.option("archive"), source.fileName());
    }

    private Allowance downloadAllowance() {
        return new Allowance(source.kind() == Source.Kind.HTTP ? limits.maxDownloadBytes() : 0, "http_max_size");
    }

    private void requireNoChecksum() {
        if (!source.option("checksum").isEmpty())
            throw new IllegalArgumentException("a checksum cannot be given for a folder");
    }

    /** The one folder that a path names, in which each part may be a pattern. */
    private Path select(String folder) throws IOException {
        Path found = content;
        for (String part : folder.split("/", -1)) {
            if (part.isEmpty() || part.equals(".")) continue;
            var matches = new ArrayList<Path>();
            try (DirectoryStream<Path> children = Files.newDirectoryStream(found, part)) {
                children.forEach(matches::add);
            }
            matches.removeIf(match -> !Files.isDirectory(match, NOFOLLOW_LINKS));
            if (matches.size() != 1)
                throw new IOException(
                        "\"%s\" matches %d folders in it, and must match one".formatted(folder, matches.size()));
            found = matches.getFirst();
        }
        return found;
    }

    /** Returns the regular files in the folder. */
    private List<Path> dropLinksOutOf(Path folder) throws IOException {
        List<Path> all;
        try (Stream<Path> tree = Files.walk(folder)) {
            all = tree.toList();
        }
        for (Path path : all) {
            if (!Files.isSymbolicLink(path)) continue;
            Path target = Files.readSymbolicLink(path);
            if (PLAIN_LINK.matcher(target.toString()).matches() && staysIn(folder, path, target)) continue;
            LOG.warn("artifact {}: leaving out {}, a link that leads out of it", source, folder.relativize(path));
            Files.delete(path);
        }
        return all.stream()
                .filter(path -> Files.isRegularFile(path, NOFOLLOW_LINKS))
                .toList();
    }

    private static boolean staysIn(Path folder, Path link, Path target) {
        return !folder.relativize(link).resolveSibling(target).normalize().startsWith("..");
    }
}
