package dev.caravan.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.caravan.protocol.MessageStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.MetadataProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.util.ProtoUtils;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class MembershipChangeTest {
    private final List<TestServer> servers = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        servers.forEach(TestServer::close);
    }

    private TestServer start(String name, boolean foundsAlone) throws IOException {
        return start(name, foundsAlone, LogConfig.ELECTION_TIMEOUT);
    }

    private TestServer start(String name, boolean foundsAlone, Duration electionTimeout) throws IOException {
        TestServer server = new TestServer();
        servers.add(server);
        int port = server.rpc
                .listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .getPort();
        return server.open(new LogConfig(
                folder.resolve(name), "127.0.0.1:" + port, foundsAlone, 4 << 20, 1000, 0, electionTimeout));
    }

    private static Member member(TestServer server, boolean voter) {
        return new Member(server.log.selfId(), server.log.config().address(), voter);
    }

    /** On a busy machine leadership may move at any time. */
    private void onLeader(ThrowingConsumer<TestServer> step) {
        await().atMost(Duration.ofSeconds(90)).ignoreExceptions().until(() -> {
            step.accept(servers.stream()
                    .filter(server -> server.leading)
                    .findFirst()
                    .orElseThrow());
            return true;
        });
    }

    private void reconfigure(Member... members) {
        onLeader(leader -> leader.log.reconfigure(leader.log.status().members(), List.of(members)));
    }

    @Test
    void callMeantForTheEarlierHolderOfAnAddressIsRefused() throws IOException {
        TestServer server = start("wiped", true).awaitLeading();
        var request = AppendEntriesRequestProto.newBuilder()
                .setServerRequest(fromLeaderTo("earlier"))
                .setLeaderTerm(1000);

        assertThatThrownBy(() -> call(server, RaftHandlers.APPEND, request.build()))
                .hasMessageContaining("not earlier");
        assertThat(server.log.status().term()).isLessThan(1000);
    }

    @Test
    void serverThatLearnsOfItsRemovalFromASnapshotStaysUpToBeAddedAgain() throws IOException {
        TestServer server = start("removed", true, Duration.ofMinutes(10)).awaitLeading();
        var takeOver = AppendEntriesRequestProto.newBuilder()
                .setServerRequest(fromLeaderTo(server.log.selfId()))
                .setLeaderTerm(1000)
                .setPreviousLog(TermIndex.valueOf(1, 0).toProto())
                .addEntries(LogEntryProto.newBuilder()
                        .setTerm(1000)
                        .setIndex(1)
                        .setMetadataEntry(MetadataProto.getDefaultInstance()));
        var withoutIt = RaftConfigurationProto.newBuilder()
                .addAllPeers(ProtoUtils.toRaftPeerProtos(
                        Engine.peers(List.of(new Member("leader", "127.0.0.1:1", true)), true)));
        var request = InstallSnapshotRequestProto.newBuilder()
                .setServerRequest(fromLeaderTo(server.log.selfId()))
                .setLeaderTerm(1000)
                .setSnapshotChunk(InstallSnapshotRequestProto.SnapshotChunkProto.getDefaultInstance())
                .setLastRaftConfigurationLogEntryProto(
                        LogEntryProto.newBuilder().setTerm(1000).setIndex(9).setConfigurationEntry(withoutIt));
        call(server, RaftHandlers.APPEND, takeOver.build());
        call(server, RaftHandlers.SNAPSHOT, request.build());

        server.log.standForElection("leader", 1000);

        await().during(Duration.ofMillis(300))
                .atMost(Duration.ofMinutes(1))
                .until(() -> server.log.status().role().equals("Candidate"));
        assertThat(server.failure).isNotDone();
    }

    private static void call(TestServer server, String name, MessageLite request) throws IOException {
        try (MessageStream stream = server.rpc.local().open(name)) {
            stream.send(request.toByteArray());
            assertThat(stream.receive()).isNotNull();
        }
    }

    private static RaftRpcRequestProto.Builder fromLeaderTo(String id) {
        return RaftRpcRequestProto.newBuilder()
                .setRequestorId(RaftPeerId.valueOf("leader").toByteString())
                .setReplyId(RaftPeerId.valueOf(id).toByteString())
                .setRaftGroupId(ProtoUtils.toRaftGroupIdProtoBuilder(Engine.GROUP));
    }

    @Test
    void newcomerCatchesUpBySnapshotLeadsAndIsRecoveredAlone() throws IOException {
        TestServer founder = start("founder", true).awaitLeading();
        onLeader(leader -> {
            leader.append(4, 1_500_000);
            assertThat(leader.log.status().snapshotIndex()).isGreaterThan(20);
        });
        TestServer newcomer = start("newcomer", false);
        newcomer.log.enrol(founder.log.enrolment().orElseThrow());
        reconfigure(member(founder, true), member(newcomer, false));
        assertThat(newcomer.restored).isTrue();

        reconfigure(member(founder, true), member(newcomer, true));
        onLeader(leader -> {
            leader.log.transferLeadership(newcomer.log.selfId());
            newcomer.append(3, 8);
        });
        TestServer.Tally acknowledged = newcomer.tally;
        servers.forEach(TestServer::close);

        Path peers = folder.resolve("newcomer/peers.json");
        Files.writeString(peers, "[{\"id\": \"%s\", \"address\": \"a:1\"}]".formatted(founder.log.selfId()));
        assertThatThrownBy(() -> start("newcomer", false)).hasMessageContaining("does not list this server");
        Files.writeString(peers, "\uFEFF[{\"id\": \"%s\", \"address\": \"a:1\"}]\r\n".formatted(newcomer.log.selfId()));
        TestServer survivor = start("newcomer", false).awaitLeading();
        assertThat(survivor.tally).isEqualTo(acknowledged);
        assertThat(survivor.log.status().members()).containsExactly(member(survivor, true));
        assertThat(peers).doesNotExist();
        assertThat(survivor.append(1, 8)).hasSize(1);
    }
}
