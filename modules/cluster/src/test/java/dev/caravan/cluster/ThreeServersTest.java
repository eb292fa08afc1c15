package dev.caravan.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class ThreeServersTest {
    private final List<TestServer> servers = new ArrayList<>();
    private final List<Member> members = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        servers.forEach(TestServer::close);
    }

    @Test
    void lateServerCatchesUpAndOnlyAQuorumConfirmsReads() throws IOException {
        for (int i = 0; i < 3; i++) {
            servers.add(new TestServer());
            InetSocketAddress bound =
                    servers.get(i).rpc.listen(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
            String address = "127.0.0.1:" + bound.getPort();
            servers.get(i)
                    .open(new LogConfig(
                            folder.resolve("s" + i), address, false, 4 << 20, 1000, 0, LogConfig.ELECTION_TIMEOUT));
            members.add(new Member(servers.get(i).log.selfId(), address, true));
        }
        enrol(0);
        enrol(1);
        patiently()
                .until(() -> leader().append(4, 1_500_000) != null
                        && servers.get(0).log.status().snapshotIndex() > 20
                        && servers.get(1).log.status().snapshotIndex() > 20);

        enrol(2);
        awaitAgreement();
        assertThat(servers.get(2).restored).isTrue();

        stopLeader();
        patiently().until(() -> leader().append(100, 8) != null);
        awaitAgreement();

        TestServer last = patiently().until(this::leader, Objects::nonNull);
        servers.stream().filter(server -> !server.equals(last)).forEach(TestServer::close);
        assertThatThrownBy(last.log.barrier()::join).hasCauseInstanceOf(NotLeaderException.class);
        patiently().until(() -> !last.leading);
    }

    private void enrol(int index) throws IOException {
        servers.get(index).log.enrol(new Enrolment(members.getFirst().id(), members));
    }

    private void stopLeader() {
        TestServer leader = patiently().until(this::leader, Objects::nonNull);
        servers.remove(leader);
        leader.close();
    }

    private void awaitAgreement() {
        patiently().until(() -> {
            leader().log.barrier().join();
            return servers.stream().map(server -> server.tally).distinct().count() == 1;
        });
    }

    private TestServer leader() {
        return servers.stream().filter(server -> server.leading).findFirst().orElseThrow();
    }

    /** On a busy machine leadership may move at any time, so every step is retried. */
    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(90)).ignoreExceptions();
    }
}
