package dev.caravan.tls;

import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** A {@link TlsConfig} with its files as they were when it was loaded. Safe for any thread. */
public final class AgentTls {
    private static final List<String> TLS13_CIPHER_SUITES =
            List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");

    private final TlsConfig config;
    private final KeyedChain own;
    private final List<X509Certificate> authorities;
    private final X509TrustManager trust;
    private final SSLContext accepting;
    private final Map<String, SSLContext> dialling = new HashMap<>();

    private AgentTls(TlsConfig config) throws IOException {
        this.config = config;
        own = KeyedChain.read(config.certFile(), config.keyFile());
        Path caFile = config.caFile();
        // Never the system's authorities, who would vouch for any stranger.
        authorities = caFile == null ? own.chain() : Pem.certificates(caFile);
        trust = Contexts.trusting(authorities);
        accepting = Contexts.of(own, trust);
    }

    /** @throws IOException with a message for the operator */
    public static AgentTls load(TlsConfig config) throws IOException {
        try {
            return new AgentTls(config);
        } catch (IOException e) {
            throw new IOException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    /** Whether all whom {@code before} let in are still welcome, so that their connections may stay. Null is no TLS. */
    public static boolean keepsTrust(@Nullable AgentTls before, @Nullable AgentTls after) {
        if (before == null || after == null) return before == null && after == null;
        return after.policy().equals(before.policy()) && after.authorities.containsAll(before.authorities);
    }

    public TlsConfig.Policy policy() {
        return config.policy();
    }

    public X509Certificate certificate() {
        return own.certificate();
    }

    public SSLContext accepting() {
        return accepting;
    }

    /** @param region that of the server to be dialled; empty for any */
    public synchronized SSLContext dialling(String region) throws IOException {
        SSLContext context = dialling.get(region);
        if (context == null) {
            String name = Names.ofRole("server", region.isEmpty() ? "<region>" : region);
            Predicate<Names> isServer = region.isEmpty() ? Names::includeAServer : names -> names.include(name);
            context = Contexts.of(
                    own, ServerCheck.of(trust, name, policy().verifyServerHostname() ? isServer : _ -> true));
            dialling.put(region, context);
        }
        return context;
    }

    /** For one connection to the HTTP API. */
    public SSLEngine newHttpsEngine() {
        var parameters = new SSLParameters(cipherSuites().toArray(String[]::new), protocols());
        parameters.setNeedClientAuth(policy().verifyHttpsClient());
        parameters.setUseCipherSuitesOrder(config.preferOwnCipherSuites());
        SSLEngine engine = accepting.createSSLEngine();
        engine.setUseClientMode(false);
        engine.setSSLParameters(parameters);
        return engine;
    }

    public List<String> cipherSuites() {
        return Stream.concat(TLS13_CIPHER_SUITES.stream(), config.cipherSuites().stream())
                .toList();
    }

    public String[] protocols() {
        return config.tls13Only() ? new String[] {"TLSv1.3"} : new String[] {"TLSv1.3", "TLSv1.2"};
    }
}
