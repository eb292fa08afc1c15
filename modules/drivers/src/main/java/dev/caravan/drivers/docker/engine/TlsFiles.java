package dev.caravan.drivers.docker.engine;

import dev.caravan.tls.Contexts;
import dev.caravan.tls.KeyedChain;
import dev.caravan.tls.Pem;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLContext;

/**
 * The PEM files for TLS with an engine. They are read for each connection, so renewed ones take effect at once.
 *
 * @param certificate empty, as is {@code key}, to show none
 * @param authority empty to trust the system's
 */
public record TlsFiles(String certificate, String key, String authority) {
    public static final TlsFiles NONE = new TlsFiles("", "", "");

    SSLContext context() throws IOException {
        try {
            KeyedChain own = certificate.isEmpty() ? null : KeyedChain.read(Path.of(certificate), Path.of(key));
            return Contexts.of(
                    own, Contexts.trusting(authority.isEmpty() ? List.of() : Pem.certificates(Path.of(authority))));
        } catch (IOException | InvalidPathException e) {
            throw new IOException("cannot use the TLS files: " + e.getMessage(), e);
        }
    }
}
