package dev.caravan.cli.client;

/** How to check the agent's certificate, and which to show it. Empty text means "not given". */
public record TlsSettings(
        String caCert, String caPath, String clientCert, String clientKey, String serverName, boolean skipVerify) {
    public static final TlsSettings NONE = new TlsSettings("", "", "", "", "", false);
}
