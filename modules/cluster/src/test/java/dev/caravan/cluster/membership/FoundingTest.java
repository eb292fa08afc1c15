package dev.caravan.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.caravan.cluster.LogConfig;
import dev.caravan.cluster.TestServer;
import dev.caravan.cluster.gossip.Advertisement;
import dev.caravan.protocol.Audience;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FoundingTest {
    @TempDir
    Path folder;

    @Test
    void foundsNoClusterWhileAServerThatMayHaveOneIsSilent() throws IOException {
        try (TestServer server = new TestServer();
                Connections connections = new Connections(server.rpc.transport())) {
            int port = server.rpc
                    .listen(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))
                    .getPort();
            HostPort address = new HostPort("127.0.0.1", port);
            server.open(new LogConfig(folder, address.toString(), false, 4 << 20, 1000, 0, LogConfig.ELECTION_TIMEOUT));
            // This one port stands for the cofounder too, which promises at once.
            server.rpc.register(Founding.STREAM, Audience.OWN_SERVERS, (stream, _) -> {
                stream.receive();
                stream.send(new byte[0]);
            });
            Founding founding = new Founding(server.log, about(server.log.selfId(), address), connections);
            Advertisement cofounder = about("y", address);
            Map<String, Report> reports = Map.of("y", new Report("y", null, false, 1, 0, 0, null));

            founding.step(List.of(cofounder, about("z", address)), reports);
            assertThat(server.log.enrolment()).isEmpty();

            await().atMost(Duration.ofMinutes(1)).until(() -> {
                founding.step(List.of(cofounder), reports);
                return server.log.enrolment().isPresent();
            });
        }
    }

    @Test
    void retriesOfAJoinAlwaysPause() {
        assertThat(new JoinPlan(List.of(), List.of(), 0, Duration.ZERO).interval())
                .isPositive();
    }

    private static Advertisement about(String id, HostPort address) {
        return new Advertisement(id + ".global", id, "global", "dc1", address, address, 2, "", 1);
    }
}
