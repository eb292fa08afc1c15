package dev.caravan.node;

import static dev.caravan.node.TestNode.IDLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.linux.Descriptor;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.identity.Subject;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class IdentitiesTest {
    private TestNode rig;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        rig = new TestNode(folder);
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void onlyWhatIsExposedIsSignedAndARestartedAgentStillHasIt() throws Exception {
        Allocation allocation = run(
                "echo $NOMAD_TOKEN $(cat local/a.jwt) [$NOMAD_TOKEN_a]; " + IDLE,
                "'Identity': {'Env': true}, 'Identities': [{'Name': 'a', 'File': true, 'Filepath': 'local/a.jwt'}, {'Name': 'hidden'}],");
        rig.awaitOutput(allocation, "jwt-1 jwt-2 []\n");
        rig.server.awaitStatus(allocation, ClientStatus.RUNNING);

        rig.stop();
        rig.start();
        rig.local(allocation).restart("t");

        rig.awaitOutput(allocation, "jwt-1 jwt-2 []\n".repeat(2));
        assertThat(rig.server.signed)
                .containsExactly(
                        new Subject.OfTask(allocation.id(), "t", "default"),
                        new Subject.OfTask(allocation.id(), "t", "a"));
    }

    @Test
    void renewedTokenReplacesTheFileAndSignalsTheTask() throws Exception {
        rig.server.identityTtl = Duration.ofSeconds(1);
        Allocation allocation = run(
                "trap 'cp secrets/nomad_a.jwt local/seen' WINCH; " + IDLE,
                "'Identities': [{'Name': 'a', 'File': true, 'TTL': 1000000000, 'ChangeMode': 'signal', 'ChangeSignal': 'SIGWINCH'}],");

        Path seen = rig.file(allocation, "t/local/seen");
        TestNode.until(() -> Files.exists(seen) && Files.readString(seen).matches("jwt-([2-9]|\\d\\d+)"));
        rig.server.awaitReport(
                allocation, report -> TestNode.events(report).toString().contains("Identity[a]: new token acquired"));
    }

    @Test
    void plainTaskGetsNoTokenButASocketThatOutlivesTheAgent() throws Exception {
        Allocation allocation = run(IDLE, "");
        rig.server.awaitStatus(allocation, ClientStatus.RUNNING);
        Path socket = rig.file(allocation, "t/secrets/api.sock");
        assertThat(greetingAt(socket)).isEqualTo("hello");

        rig.stop();
        rig.start();

        TestNode.until(() -> greetingAt(socket).equals("hello"));
        assertThat(rig.server.signed).isEmpty();
    }

    private static String greetingAt(Path socket) {
        try (Descriptor shortPath = Descriptor.entry(socket);
                SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(shortPath.path()))) {
            return new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
        } catch (IOException e) {
            return e.toString();
        }
    }

    private Allocation run(String script, String more) {
        return rig.server.assign(TestJobs.allocation(TestJobs.job("service", "", TestJobs.task("t", script, more))));
    }
}
