package dev.caravan.agent.config;

import dev.caravan.model.Durations;
import dev.caravan.protocol.ConnectionLimits;
import dev.caravan.tls.AgentTls;
import dev.caravan.tls.TlsConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code tls} and {@code limits} blocks.
 *
 * @param tls null if it is off for both HTTP and RPC
 */
public record SecuritySection(@Nullable TlsConfig tls, ConnectionLimits httpLimits, ConnectionLimits rpcLimits) {
    static SecuritySection read(Settings root) {
        Settings limits = root.block("limits");
        return new SecuritySection(
                tls(root.block("tls")),
                limits(limits, "http_max_conns_per_client", "https_handshake_timeout"),
                limits(limits, "rpc_max_conns_per_client", "rpc_handshake_timeout"));
    }

    /** Reads the files that the {@code tls} block names. Null without TLS. */
    public @Nullable AgentTls loadTls() throws IOException {
        return tls == null ? null : AgentTls.load(tls);
    }

    public boolean servesHttps() {
        return tls != null && tls.policy().http();
    }

    Stream<String> warnings() {
        if (tls == null || !tls.policy().rpc()) return Stream.empty();
        if (tls.policy().rpcUpgradeMode())
            return Stream.of("tls.rpc_upgrade_mode is on, so anyone who reaches the RPC port can act as a server");
        return tls.policy().verifyServerHostname()
                ? Stream.empty()
                : Stream.of("tls.verify_server_hostname is off, so any certificate from the CA can act as a server");
    }

    Map<String, Object> describeTls() {
        TlsConfig.Policy policy = tls == null ? new TlsConfig.Policy(false, false, false, false, false) : tls.policy();
        return new TreeMap<>(Map.of(
                "EnableHTTP", policy.http(),
                "EnableRPC", policy.rpc(),
                "RPCUpgradeMode", policy.rpcUpgradeMode(),
                "VerifyServerHostname", policy.verifyServerHostname(),
                "VerifyHTTPSClient", policy.verifyHttpsClient(),
                "CAFile", tls == null ? "" : Objects.toString(tls.caFile(), ""),
                "CertFile", tls == null ? "" : tls.certFile().toString(),
                "KeyFile", tls == null ? "" : tls.keyFile().toString()));
    }

    Map<String, Object> describeLimits() {
        return new TreeMap<>(Map.of(
                "HTTPMaxConnsPerClient", httpLimits.perClient(),
                "HTTPSHandshakeTimeout", Durations.format(httpLimits.handshakeTimeout()),
                "RPCMaxConnsPerClient", rpcLimits.perClient(),
                "RPCHandshakeTimeout", Durations.format(rpcLimits.handshakeTimeout())));
    }

    private static ConnectionLimits limits(Settings block, String count, String timeout) {
        return new ConnectionLimits(
                block.number(count, ConnectionLimits.DEFAULT.perClient()),
                block.duration(timeout).orElse(ConnectionLimits.DEFAULT.handshakeTimeout()));
    }

    private static @Nullable TlsConfig tls(Settings block) {
        var policy = new TlsConfig.Policy(
                block.flag("http", false),
                block.flag("rpc", false),
                block.flag("rpc_upgrade_mode", false),
                block.flag("verify_server_hostname", false),
                block.flag("verify_https_client", false));
        if (!policy.http() && !policy.rpc()) {
            block.acceptAll();
            return null;
        }
        boolean needsCa = policy.rpc()
                || policy.verifyHttpsClient()
                || !block.text("ca_file", "").isEmpty();
        return new TlsConfig(
                policy,
                needsCa ? file(block, "ca_file") : null,
                file(block, "cert_file"),
                file(block, "key_file"),
                block.parsed("tls_cipher_suites", TlsConfig::parseCipherSuites, TlsConfig.DEFAULT_CIPHER_SUITES),
                block.flag("tls_prefer_server_cipher_suites", false),
                block.parsed("tls_min_version", SecuritySection::isTls13, false));
    }

    private static Path file(Settings block, String key) {
        if (block.text(key, "").isEmpty()) block.reject(key, "must be set when TLS is on");
        return block.parsed(key, Path::of, Path.of(""));
    }

    /** A lower minimum is met as well by never going below 1.2. */
    private static boolean isTls13(String version) {
        if (version.matches("tls1[0-3]")) return version.equals("tls13");
        throw new IllegalArgumentException("it must be tls10, tls11, tls12 or tls13");
    }
}
