package dev.caravan.tls;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An agent's {@code tls} block, with TLS on for HTTP, RPC or both.
 *
 * @param caFile null if no certificate of another is ever checked
 * @param cipherSuites for TLS 1.2, by the JDK's names; those of TLS 1.3 are not a choice
 */
public record TlsConfig(
        Policy policy,
        @Nullable Path caFile,
        Path certFile,
        Path keyFile,
        List<String> cipherSuites,
        boolean preferOwnCipherSuites,
        boolean tls13Only) {
    public static final List<String> DEFAULT_CIPHER_SUITES = List.of(
            "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256");

    private static final List<String> OLDER_CIPHER_SUITES = List.of(
            "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA",
            "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA",
            "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA",
            "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA");

    /**
     * Who is let in.
     *
     * @param rpcUpgradeMode RPC may also be in the clear
     * @param verifyServerHostname the names in agents' certificates decide what they may do
     */
    public record Policy(
            boolean http,
            boolean rpc,
            boolean rpcUpgradeMode,
            boolean verifyServerHostname,
            boolean verifyHttpsClient) {}

    /**
     * Reads names with commas between them.
     *
     * @throws IllegalArgumentException for one that is unknown or unsafe
     */
    public static List<String> parseCipherSuites(String names) {
        return Arrays.stream(names.split(",", -1))
                .map(String::strip)
                .map(TlsConfig::cipherSuite)
                .distinct()
                .toList();
    }

    private static String cipherSuite(String written) {
        String name = written.endsWith("POLY1305") ? written + "_SHA256" : written;
        if (DEFAULT_CIPHER_SUITES.contains(name) || OLDER_CIPHER_SUITES.contains(name)) return name;
        throw new IllegalArgumentException("the cipher suite \"%s\" is unknown or unsafe. Choose from %s"
                .formatted(written, String.join(", ", DEFAULT_CIPHER_SUITES)));
    }
}
