package dev.caravan.cli.client;

import dev.caravan.cli.output.CommandException;
import dev.caravan.tls.Contexts;
import dev.caravan.tls.KeyedChain;
import dev.caravan.tls.Pem;
import dev.caravan.tls.ServerCheck;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Applies {@link TlsSettings} to connections. It is a class of its own so that plain HTTP loads none of this. */
final class Tls {
    private final TlsSettings settings;
    private final SSLContext context;
    private final SSLSocketFactory sockets;

    Tls(TlsSettings settings) {
        this.settings = settings;
        try {
            context = Contexts.of(own(), trust());
            sockets = context.getSocketFactory();
        } catch (IOException e) {
            throw new CommandException("Cannot set up TLS: " + e.getMessage(), e);
        }
    }

    SSLContext context() {
        return context;
    }

    void secure(HttpURLConnection connection) {
        HttpsURLConnection https = (HttpsURLConnection) connection;
        https.setSSLSocketFactory(sockets);
        // The address's own host does not count then; the trust manager has checked what does.
        if (settings.skipVerify() || !settings.serverName().isEmpty()) https.setHostnameVerifier((_, _) -> true);
    }

    private @Nullable KeyedChain own() throws IOException {
        if (settings.clientCert().isEmpty() != settings.clientKey().isEmpty()) {
            throw new CommandException("A client certificate and its key must be given together");
        }
        return settings.clientCert().isEmpty()
                ? null
                : KeyedChain.read(Path.of(settings.clientCert()), Path.of(settings.clientKey()));
    }

    private X509TrustManager trust() throws IOException {
        if (settings.skipVerify()) return ServerCheck.none();
        X509TrustManager standard = Contexts.trusting(authorities());
        String name = settings.serverName();
        return name.isEmpty() ? standard : ServerCheck.of(standard, name, names -> names.include(name));
    }

    private List<X509Certificate> authorities() throws IOException {
        if (!settings.caCert().isEmpty()) return Pem.certificates(Path.of(settings.caCert()));
        if (settings.caPath().isEmpty()) return List.of();
        List<Path> files;
        try (Stream<Path> entries = Files.list(Path.of(settings.caPath()))) {
            files = entries.filter(Files::isRegularFile).toList();
        } catch (IOException e) {
            throw CommandException.cannot("list \"" + settings.caPath() + "\"", e);
        }
        if (files.isEmpty()) throw new IOException("\"" + settings.caPath() + "\" holds no certificate");
        List<X509Certificate> all = new ArrayList<>();
        for (Path file : files) all.addAll(Pem.certificates(file));
        return all;
    }
}
