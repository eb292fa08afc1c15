package dev.caravan.cli.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.protocol.Audience;
import dev.caravan.protocol.ConnectionLimits;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.Peer;
import dev.caravan.protocol.RpcServer;
import dev.caravan.protocol.Transport;
import dev.caravan.text.HostPort;
import dev.caravan.tls.AgentTls;
import dev.caravan.tls.KeyedChain;
import dev.caravan.tls.Names;
import dev.caravan.tls.Pem;
import dev.caravan.tls.TlsConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Agents' connections, with the certificates that the CLI makes. */
@Timeout(120)
class MutualTlsTest {
    private static final TlsConfig.Policy STRICT = new TlsConfig.Policy(true, true, false, true, true);
    private static final TlsConfig.Policy UPGRADING = new TlsConfig.Policy(true, true, true, true, true);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @TempDir
    Path folder;

    private KeyedChain authority;

    @BeforeEach
    void makeAuthority() throws Exception {
        authority = Certificates.authority(Map.of(), List.of(), 1);
    }

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : opened) each.close();
    }

    @Test
    void certificateDecidesWhichStreamsMayBeOpened() throws Exception {
        String server = listen(transport("server.global.nomad"));

        assertThat(openTo(transport("server.global.nomad").ownServer(server))).containsExactly(Audience.values());
        assertThat(openTo(transport("server.west.nomad").serverOf("global", server)))
                .containsExactly(Audience.ANY_SERVER, Audience.ANY_AGENT);
        assertThat(openTo(transport("client.global.nomad").ownServer(server))).containsExactly(Audience.ANY_AGENT);
        assertThat(openTo(transport("client.west.nomad").ownServer(server))).isEmpty();
        assertThat(openTo(transport("cli.global.nomad").ownServer(server))).isEmpty();
        assertThat(openTo(Transport.plain("global").ownServer(server))).isEmpty();
        KeyedChain stranger = Certificates.authority(Map.of(), List.of(), 1);
        assertThat(openTo(new Transport("global", tls(stranger, "server.global.nomad", STRICT), ConnectionLimits.NONE)
                        .ownServer(server)))
                .isEmpty();
    }

    @Test
    void onlyTheServerThatWasAskedForIsTalkedTo() throws Exception {
        Transport own = transport("server.global.nomad");
        String abroad = listen(transport("server.west.nomad"));
        String client = listen(transport("client.global.nomad"));

        assertThatThrownBy(() -> own.ownServer(abroad).open("any"))
                .hasMessageContaining("not valid for server.global.nomad");
        assertThatThrownBy(
                        () -> transport("client.global.nomad").ownServer(abroad).open("any"))
                .hasMessageContaining("a server in the region \"west\"");
        assertThat(openTo(own.anyServer(abroad))).isNotEmpty();
        assertThat(openTo(own.anyServer(client))).isEmpty();
    }

    @Test
    void clusterMovesToTlsThroughUpgradeMode() throws Exception {
        Transport moving = Transport.plain("global");
        String server = listen(moving);
        Peer plain = Transport.plain("global").ownServer(server);
        Peer upgraded = new Transport("global", tls(authority, "server.global.nomad", UPGRADING), ConnectionLimits.NONE)
                .ownServer(server);
        assertThat(openTo(upgraded)).isNotEmpty();

        moving.use(tls(authority, "server.global.nomad", UPGRADING));
        assertThat(openTo(plain)).isNotEmpty();
        assertThat(openTo(transport("client.global.nomad").ownServer(server))).isNotEmpty();

        MessageStream lasting = plain.open("lasting");
        assertThat(lasting.receive()).isNotNull();
        moving.use(tls(authority, "server.global.nomad", STRICT));
        assertThatThrownBy(lasting::receive).isInstanceOf(IOException.class);
        assertThat(openTo(plain)).isEmpty();
    }

    @Test
    void connectionOverTheLimitIsToldWhyAndASilentOneIsDropped() throws Exception {
        String limited = listen(new Transport("global", null, new ConnectionLimits(1, Duration.ZERO)));
        Peer first = Transport.plain("global").ownServer(limited);
        assertThat(openTo(first)).isNotEmpty();
        try (Peer second = Transport.plain("global").ownServer(limited)) {
            assertThatThrownBy(() -> second.open("ANY_AGENT").receive())
                    .hasMessageContaining("rpc_max_conns_per_client");
        }
        first.close();
        while (openTo(Transport.plain("global").ownServer(limited)).isEmpty()) Thread.sleep(20);

        String impatient = listen(new Transport("global", null, new ConnectionLimits(0, Duration.ofMillis(50))));
        try (Socket silent = new Socket(
                InetAddress.getLoopbackAddress(), HostPort.parse(impatient, 0).port())) {
            assertThat(silent.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void keyMustBelongToItsCertificateHoweverTheFileWasSaved() throws Exception {
        String certificate = Pem.encode("CERTIFICATE", authority.certificate().getEncoded());
        Path both = write("\uFEFF# ours\n"
                + (Pem.encode("PRIVATE KEY", authority.key().getEncoded()) + certificate)
                        .replace("\n", "\r\n")
                        .strip());
        assertThat(KeyedChain.read(both, both)).isEqualTo(authority);

        Path other = write(Pem.encode(
                "PRIVATE KEY",
                Certificates.authority(Map.of(), List.of(), 1).key().getEncoded()));
        assertThatThrownBy(() -> KeyedChain.read(both, other)).hasMessageContaining("does not belong");
        assertThatThrownBy(() -> KeyedChain.read(other, other)).hasMessageContaining("holds no certificate");
    }

    /** Serves a stream for each audience, under its name. */
    private String listen(Transport transport) throws IOException {
        var server = new RpcServer(transport);
        opened.add(server);
        for (Audience audience : Audience.values())
            server.register(audience.name(), audience, (stream, _) -> stream.send(new byte[1]));
        server.register("lasting", Audience.ANY_AGENT, (stream, _) -> {
            stream.send(new byte[1]);
            stream.receive();
        });
        return "127.0.0.1:"
                + server.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                        .getPort();
    }

    private List<Audience> openTo(Peer peer) {
        opened.add(peer);
        return Stream.of(Audience.values())
                .filter(audience -> {
                    try (MessageStream stream = peer.open(audience.name())) {
                        return stream.receive() != null;
                    } catch (IOException _) {
                        return false;
                    }
                })
                .toList();
    }

    private Transport transport(String name) throws Exception {
        String region = name.startsWith("server.") ? name.split("\\.", -1)[1] : "global";
        return new Transport(region, tls(authority, name, STRICT), ConnectionLimits.NONE);
    }

    private AgentTls tls(KeyedChain issuer, String name, TlsConfig.Policy policy) throws Exception {
        KeyedChain own = Certificates.issue(issuer, new Names(List.of(name), List.of()), 1);
        return AgentTls.load(new TlsConfig(
                policy,
                write(Pem.encode("CERTIFICATE", authority.certificate().getEncoded())),
                write(Pem.encode("CERTIFICATE", own.certificate().getEncoded())),
                write(Pem.encode("PRIVATE KEY", own.key().getEncoded())),
                TlsConfig.DEFAULT_CIPHER_SUITES,
                false,
                false));
    }

    private Path write(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "", ".pem"), text);
    }
}
