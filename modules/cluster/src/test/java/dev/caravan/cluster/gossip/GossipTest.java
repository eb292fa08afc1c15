package dev.caravan.cluster.gossip;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.text.HostPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GossipTest {
    private static final String OLD_KEY = Base64.getEncoder().encodeToString(new byte[32]);
    private static final String NEW_KEY = Base64.getEncoder().encodeToString("sixteen byte key".getBytes(UTF_8));

    private final List<Gossip> started = new ArrayList<>();

    @TempDir
    Path folder;

    private Gossip start(String name, String key) throws IOException {
        HostPort address;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = new HostPort("127.0.0.1", free.getLocalPort());
        }
        var about = new Advertisement(name, name, "r", "dc", address, address, 3, "", 1);
        Gossip gossip = new Gossip(about, address, Files.createDirectories(folder.resolve(name)), key);
        started.add(gossip);
        gossip.start();
        return gossip;
    }

    private static Gossip.Joined join(Gossip one, Gossip other) {
        return one.join(List.of(other.self().gossip()));
    }

    @AfterEach
    void stop() throws IOException {
        for (Gossip gossip : started) gossip.close();
    }

    @Test
    void serverWithAnotherKeyOrNoneLearnsNothing() throws IOException {
        Gossip home = start("home", OLD_KEY);
        for (Gossip stranger : List.of(start("other", NEW_KEY), start("none", ""))) {
            assertThat(join(stranger, home).failures())
                    .singleElement()
                    .asString()
                    .contains("gossip key");
            assertThat(join(home, stranger).servers()).isZero();
            assertThat(stranger.servers()).hasSize(1);
        }
        assertThat(home.servers()).hasSize(1);
    }

    @Test
    void keysRotateOnEveryServerAndOutliveTheConfiguredOne() throws IOException {
        Gossip a = start("a", OLD_KEY);
        Gossip b = start("b", OLD_KEY);
        assertThat(join(a, b).others()).isOne();

        assertThatThrownBy(() -> a.keyring().change(KeyChange.USE, NEW_KEY)).hasMessageContaining("install it first");
        a.keyring().change(KeyChange.INSTALL, NEW_KEY);
        assertThatThrownBy(() -> a.keyring().change(KeyChange.REMOVE, OLD_KEY)).hasMessageContaining("in use");
        b.keyring().change(KeyChange.USE, NEW_KEY);
        assertThat(a.keyring().change(KeyChange.REMOVE, OLD_KEY))
                .isEqualTo(new SharedKeyring.Census(Map.of(NEW_KEY, 2), 2, Map.of()));

        assertThat(GossipKeys.open(folder.resolve("b/serf.keyring"), OLD_KEY).list())
                .containsExactly(NEW_KEY);
    }
}
