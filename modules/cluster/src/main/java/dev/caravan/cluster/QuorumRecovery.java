package dev.caravan.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.linux.DurableFiles;
import dev.caravan.model.Id;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.segmented.SegmentedRaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.server.storage.RaftStorageMetadata;
import org.apache.ratis.util.ProtoUtils;
import org.apache.ratis.util.SizeInBytes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The way back from a lost quorum. An operator lists the surviving servers in {@code peers.json}, and each then ends its
 * log with that configuration, as no leader could.
 */
final class QuorumRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(QuorumRecovery.class);
    static final String FILE = "peers.json";

    /** Survivors' logs keep their order, and no forced entry shares a term with one that a leader wrote. */
    private static final long TERMS_SKIPPED = 1_000_000;

    private record Listed(
            @Json("id") String id,
            @Json("address") String address,
            @Json("non_voter") boolean nonVoter) {}

    private QuorumRecovery() {}

    static void runIfAskedFor(DataFolder folder, LogConfig config) throws IOException {
        Path file = config.folder().resolve(FILE);
        if (!Files.exists(file)) return;
        List<Member> survivors = read(file, folder.serverId());
        if (!folder.holdsLog())
            throw new IOException(
                    "this server has no log to recover: remove " + file + ", and let it join once the others lead");
        append(survivors, folder, config);
        Files.delete(file);
        DurableFiles.syncParent(file);
        LOG.warn(
                "the cluster's servers are now those of {}, which has been removed: {}",
                file,
                survivors.stream().map(Member::address).toList());
    }

    private static List<Member> read(Path file, String self) throws IOException {
        List<Member> members;
        try {
            String text = Files.readString(file).replaceFirst("^\uFEFF", "");
            members = JsonCodec.readList(Listed.class, text.getBytes(UTF_8)).stream()
                    .map(listed -> new Member(listed.id, listed.address, !listed.nonVoter))
                    .toList();
        } catch (CodecException | CharacterCodingException e) {
            throw new IOException(file + " must list objects with \"id\" and \"address\": " + e.getMessage(), e);
        }
        for (Member member : members) {
            if (Id.tryParse(member.id()).isEmpty() || !isAddress(member.address())) {
                throw new IOException("%s: a server needs its whole ID and a host:port, not \"%s\" and \"%s\""
                        .formatted(file, member.id(), member.address()));
            }
        }
        if (members.stream().map(Member::id).distinct().count() < members.size())
            throw new IOException(file + " lists a server twice");
        if (members.stream().noneMatch(Member::voter)) throw new IOException(file + " lists no voter");
        if (members.stream().noneMatch(member -> member.id().equals(self)))
            throw new IOException(file + " does not list this server, whose ID is " + self);
        return members;
    }

    private static boolean isAddress(String text) {
        try {
            return HostPort.parse(text, 0).port() > 0;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }

    private static void append(List<Member> survivors, DataFolder folder, LogConfig config) throws IOException {
        TermIndex snapshot = folder.snapshots()
                .latest()
                .map(file -> TermIndex.valueOf(file.term(), file.index()))
                .orElse(TermIndex.valueOf(0, -1));
        try (RaftStorage storage = RaftStorage.newBuilder()
                .setDirectory(folder.ofGroup().toFile())
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setStorageFreeSpaceMin(SizeInBytes.ZERO)
                .build()) {
            storage.initialize();
            try (SegmentedRaftLog log = SegmentedRaftLog.newBuilder()
                    .setMemberId(RaftGroupMemberId.valueOf(RaftPeerId.valueOf(folder.serverId()), Engine.GROUP))
                    .setStorage(storage)
                    .setProperties(RatisSettings.of(config, false))
                    .setSnapshotIndexSupplier(snapshot::getIndex)
                    .build()) {
                log.open(snapshot.getIndex(), _ -> {});
                TermIndex last = requireNonNullElse(log.getLastEntryTermIndex(), snapshot);
                requireSafeElection(survivors, folder, last);
                long term = last.getTerm() + TERMS_SKIPPED;
                log.persistMetadata(RaftStorageMetadata.valueOf(
                        Math.max(term, log.loadMetadata().getTerm()) + 1, null));
                log.appendEntry(LogEntryProto.newBuilder()
                                .setTerm(term)
                                .setIndex(last.getIndex() + 1)
                                .setConfigurationEntry(RaftConfigurationProto.newBuilder()
                                        .addAllPeers(ProtoUtils.toRaftPeerProtos(Engine.peers(survivors, true)))
                                        .addAllListeners(ProtoUtils.toRaftPeerProtos(Engine.peers(survivors, false))))
                                .build())
                        .join();
            }
        }
    }

    private static void requireSafeElection(List<Member> survivors, DataFolder folder, TermIndex last)
            throws IOException {
        int voters = (int) survivors.stream().filter(Member::voter).count();
        if (!couldOutvoteAWrite(folder.storedVoters().orElse(voters), voters)) return;
        throw new IOException(
                ("%s lists %d voters, who could elect one that lacks acknowledged writes. This server's log ends at term %d, index %d."
                                + " Let the survivor with the highest term, and then index, vote alone: give the others \"non_voter\": true")
                        .formatted(FILE, voters, last.getTerm(), last.getIndex()));
    }

    /** Whether a majority of the new voters could all lack a write that one of them has, and the old ones acknowledged. */
    static boolean couldOutvoteAWrite(int votersBefore, int votersAfter) {
        int lost = Math.max(0, votersBefore - votersAfter);
        int holders = Math.max(1, majorityOf(votersBefore) - lost);
        return votersAfter - holders >= majorityOf(votersAfter);
    }

    private static int majorityOf(int voters) {
        return voters / 2 + 1;
    }
}
