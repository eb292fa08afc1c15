package dev.caravan.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(180)
class QuorumRecoveryTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"3,1,false", "5,2,false", "3,3,false", "4,3,false", "5,4,false", "5,3,true", "7,3,true", "7,4,true"})
    void someSurvivorsCouldOutvoteTheOnlyOneWithAWrite(int before, int after, boolean could) {
        assertThat(QuorumRecovery.couldOutvoteAWrite(before, after)).isEqualTo(could);
    }

    @Test
    void suchVotersAreRefusedAndTheLongestLogLeadsWithTheOthersFollowing() throws IOException {
        String self;
        try (TestServer server = start()) {
            for (int i = 0; i < 2; i++) server.append(1, 8);
            self = server.log.selfId();
        }
        listWithTwoOthers(self, false);
        assertThatThrownBy(this::start).hasMessageContaining("This server's log ends at term 1, index 2");

        listWithTwoOthers(self, true);
        try (TestServer server = start()) {
            assertThat(server.tallyWhenReady.count()).isEqualTo(2);
            assertThat(server.log.status().members())
                    .extracting(Member::voter)
                    .containsExactlyInAnyOrder(true, false, false);
        }
    }

    private void listWithTwoOthers(String self, boolean nonVoters) throws IOException {
        String entry = "{\"id\": \"%s\", \"address\": \"127.0.0.1:%d\", \"non_voter\": %b}";
        List<String> entries = List.of(
                entry.formatted(self, 1, false),
                entry.formatted(new UUID(0, 2), unusedPort(), nonVoters),
                entry.formatted(new UUID(0, 3), unusedPort(), nonVoters));
        Files.writeString(folder.resolve(QuorumRecovery.FILE), entries.toString());
    }

    private static int unusedPort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private TestServer start() throws IOException {
        return new TestServer().open(TestServer.alone(folder, "127.0.0.1:1")).awaitLeading();
    }
}
