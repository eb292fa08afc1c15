package dev.caravan.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.linux.DurableFiles;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;

/** The folder of a log, held by one process at a time. Its file {@code format} gives the version and the server's ID. */
final class DataFolder implements AutoCloseable {
    /** Ratis can run many groups, each in a folder named for its ID. We have one. */
    static final UUID GROUP = new UUID(0, 1);

    private static final int VERSION = 1;
    private static final String FORMAT_FILE = "format";
    private static final String CLUSTER_FILE = "cluster";
    private static final Pattern FORMAT = Pattern.compile("caravan-raft (\\d{1,9})\\n(?:server ([0-9a-f-]{36})\\n)?");

    private final Path path;
    private final FileChannel lock;
    private final String serverId;
    private final Snapshots snapshots;
    private volatile Optional<Enrolment> enrolment = Optional.empty();

    private DataFolder(Path path, FileChannel lock, String serverId) {
        this.path = path;
        this.lock = lock;
        this.serverId = serverId;
        this.snapshots = new Snapshots(ofGroup().resolve("sm"));
    }

    static DataFolder open(Path path) throws IOException {
        Path format = path.resolve(FORMAT_FILE);
        try {
            if (!Files.exists(format)) create(path);
            FileChannel file = FileChannel.open(format, StandardOpenOption.READ, StandardOpenOption.WRITE);
            try {
                if (!tryLock(file)) throw new IOException(path + " is in use by another agent");
                return new DataFolder(path, file, readServerId(format, file));
            } catch (IOException e) {
                file.close();
                throw e;
            }
        } catch (AccessDeniedException e) {
            throw new IOException("there is no permission to write to " + e.getFile(), e);
        }
    }

    String serverId() {
        return serverId;
    }

    Snapshots snapshots() {
        return snapshots;
    }

    Path ofGroup() {
        return path.resolve(GROUP.toString());
    }

    boolean holdsLog() {
        return Files.exists(ofGroup());
    }

    Optional<Enrolment> enrolment() {
        return enrolment;
    }

    void enrol(Enrolment decided) throws IOException {
        DurableFiles.write(path.resolve(CLUSTER_FILE), JsonCodec.write(decided));
        enrolment = Optional.of(decided);
    }

    private void readEnrolment() throws IOException {
        Path file = path.resolve(CLUSTER_FILE);
        try {
            if (Files.exists(file)) enrolment = Optional.of(JsonCodec.read(Enrolment.class, Files.readAllBytes(file)));
        } catch (CodecException e) {
            throw damaged(file, String.valueOf(e.getMessage()));
        }
    }

    /** How many voters the latest configuration that was applied has, if any was. */
    Optional<Integer> storedVoters() throws IOException {
        Path file = ofGroup().resolve("current", "raft-meta.conf");
        // On a full disk Ratis leaves it empty. The server then stops, so the log still has the configuration.
        if (!Files.exists(file) || Files.size(file) == 0) return Optional.empty();
        try {
            int voters = LogEntryProto.parseFrom(Files.readAllBytes(file))
                    .getConfigurationEntry()
                    .getPeersCount();
            if (voters == 0) throw new IOException("it names no server");
            return Optional.of(voters);
        } catch (IOException e) {
            throw damaged(file, String.valueOf(e.getMessage()));
        }
    }

    /** Refuses damaged data before anything has changed it. Only when all else is sound is a torn write cut off. */
    void verify() throws IOException {
        readEnrolment();
        VoteFile vote = new VoteFile(ofGroup().resolve("current", "raft-meta"));
        vote.verify();
        var _ = storedVoters();
        snapshots.load();
        long firstNeeded =
                snapshots.latest().map(snapshot -> snapshot.index() + 1).orElse(0L);
        long lastTerm = Segments.verify(ofGroup().resolve("current"), firstNeeded);
        vote.restoreIfEmptied(
                Math.max(lastTerm, snapshots.latest().map(SnapshotFile::term).orElse(0L)), serverId);
    }

    private static void create(Path path) throws IOException {
        if (list(path).stream().anyMatch(file -> !file.endsWith(FORMAT_FILE + DurableFiles.PARTIAL))) {
            throw new IOException(path + " holds data that is not Caravan's, or has lost its file \"" + FORMAT_FILE
                    + "\". It was left untouched; use an empty data_dir");
        }
        Files.createDirectories(path);
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        String format = "caravan-raft " + VERSION + "\nserver " + UUID.randomUUID() + "\n";
        DurableFiles.write(path.resolve(FORMAT_FILE), format.getBytes(UTF_8));
        DurableFiles.syncParent(path);
    }

    private static boolean tryLock(FileChannel file) throws IOException {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    /** Reads through the locked channel, since closing any other on the file would release the lock. */
    private static String readServerId(Path format, FileChannel file) throws IOException {
        Matcher content =
                FORMAT.matcher(new String(Channels.newInputStream(file).readNBytes(1024), UTF_8));
        if (!content.lookingAt()) throw damaged(format, "it names no format version");
        if (Integer.parseInt(content.group(1)) > VERSION) {
            throw new IOException(format.getParent() + " is in format " + content.group(1) + ", newer than the format "
                    + VERSION + " of this Caravan. It was left untouched; run a newer Caravan");
        }
        if (content.group(2) == null) throw damaged(format, "it names no server");
        return content.group(2);
    }

    static IOException damaged(Path file, String how) {
        return new IOException(
                file + " is damaged: " + how + ". It was left untouched; restore data_dir from a backup");
    }

    static List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) return List.of();
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
