package dev.caravan.cli.client;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.cli.output.CommandException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Applies {@link TlsSettings} to connections. It is a class of its own so that plain HTTP loads none of this. */
final class Tls {
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;

    private final TlsSettings settings;
    private final SSLContext context;
    private final SSLSocketFactory sockets;

    Tls(TlsSettings settings) {
        this.settings = settings;
        try {
            context = SSLContext.getInstance("TLS");
            context.init(identity(), new TrustManager[] {trust()}, null);
            sockets = context.getSocketFactory();
        } catch (GeneralSecurityException | IOException e) {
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
        if (replacesHostCheck()) https.setHostnameVerifier((_, _) -> true);
    }

    private boolean replacesHostCheck() {
        return settings.skipVerify() || !settings.serverName().isEmpty();
    }

    private KeyManager[] identity() throws GeneralSecurityException, IOException {
        if (settings.clientCert().isEmpty() != settings.clientKey().isEmpty()) {
            throw new CommandException("A client certificate and its key must be given together");
        }
        if (settings.clientCert().isEmpty()) return new KeyManager[0];
        List<Certificate> chain = Pem.certificates(Path.of(settings.clientCert()));
        PrivateKey key =
                Pem.privateKey(Path.of(settings.clientKey()), chain.getFirst().getPublicKey());
        KeyStore store = emptyStore();
        store.setKeyEntry("client", key, new char[0], chain.toArray(Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, new char[0]);
        return factory.getKeyManagers();
    }

    private TrustManager trust() throws GeneralSecurityException, IOException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(authorities());
        X509TrustManager standard = (X509TrustManager) factory.getTrustManagers()[0];
        return replacesHostCheck() ? new ByServerName(standard, settings) : standard;
    }

    /** Null stands for the system's. */
    private @Nullable KeyStore authorities() throws GeneralSecurityException, IOException {
        List<Path> files;
        if (!settings.caCert().isEmpty()) {
            files = List.of(Path.of(settings.caCert()));
        } else if (!settings.caPath().isEmpty()) {
            try (Stream<Path> entries = Files.list(Path.of(settings.caPath()))) {
                files = entries.filter(Files::isRegularFile).toList();
            } catch (IOException e) {
                throw CommandException.cannot("list \"" + settings.caPath() + "\"", e);
            }
        } else {
            return null;
        }
        KeyStore store = emptyStore();
        for (Path file : files) {
            for (Certificate authority : Pem.certificates(file))
                store.setCertificateEntry("ca" + store.size(), authority);
        }
        return store;
    }

    /** JKS, because PKCS #12 spends a tenth of a second on protecting a key that never leaves memory. */
    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    /** It is of the extended kind, or the JDK would add its own check of the address's host. */
    private static final class ByServerName extends X509ExtendedTrustManager {
        private final X509TrustManager standard;
        private final TlsSettings settings;

        ByServerName(X509TrustManager standard, TlsSettings settings) {
            this.standard = standard;
            this.settings = settings;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
                throws CertificateException {
            checkServerTrusted(chain, authType);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
                throws CertificateException {
            checkServerTrusted(chain, authType);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
                throws CertificateException {
            checkClientTrusted(chain, authType);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
                throws CertificateException {
            checkClientTrusted(chain, authType);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            if (settings.skipVerify()) return;
            standard.checkServerTrusted(chain, authType);
            Collection<List<?>> names = requireNonNullElse(chain[0].getSubjectAlternativeNames(), List.of());
            if (names.stream().noneMatch(this::isServerName)) {
                throw new CertificateException("its certificate is not valid for " + settings.serverName());
            }
        }

        private boolean isServerName(List<?> entry) {
            String wanted = settings.serverName();
            String name = String.valueOf(entry.get(1));
            if (entry.getFirst().equals(IP_ADDRESS)) return name.equals(wanted);
            return entry.getFirst().equals(DNS_NAME)
                    && (name.equalsIgnoreCase(wanted) || name.equalsIgnoreCase(wanted.replaceFirst("^[^.]+\\.", "*.")));
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            standard.checkClientTrusted(chain, authType);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return standard.getAcceptedIssuers();
        }
    }
}
