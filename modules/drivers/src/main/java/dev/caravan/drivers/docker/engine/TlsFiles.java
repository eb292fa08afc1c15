package dev.caravan.drivers.docker.engine;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * The PEM files for TLS with an engine. They are read for each connection, so renewed ones take effect at once.
 *
 * @param certificate empty, as is {@code key}, to show none
 * @param authority empty to trust the system's
 */
public record TlsFiles(String certificate, String key, String authority) {
    public static final TlsFiles NONE = new TlsFiles("", "", "");

    private static final Pattern KEY = Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([^-]*)-----END");
    private static final byte[] VERSION_ZERO = {2, 1, 0};
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;

    SSLContext context() throws IOException {
        try {
            KeyStore own = emptyStore();
            if (!certificate.isEmpty()) {
                Certificate[] chain = certificates(certificate);
                own.setKeyEntry("client", privateKey(chain[0].getPublicKey()), new char[0], chain);
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(own, new char[0]);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(authority.isEmpty() ? null : authorities());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IllegalArgumentException | IOException e) {
            throw new IOException("cannot use the TLS files: " + e, e);
        }
    }

    private KeyStore authorities() throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (Certificate each : certificates(authority)) store.setCertificateEntry("ca" + store.size(), each);
        return store;
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private static Certificate[] certificates(String file) throws GeneralSecurityException, IOException {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            var found = CertificateFactory.getInstance("X.509").generateCertificates(in);
            if (found.isEmpty()) throw new IOException(file + " holds no certificate");
            return found.toArray(Certificate[]::new);
        }
    }

    /** The JDK reads only PKCS #8, which is either older form wrapped together with the algorithm's identifier. */
    private PrivateKey privateKey(PublicKey counterpart) throws GeneralSecurityException, IOException {
        Matcher pem = KEY.matcher(Files.readString(Path.of(key)));
        if (!pem.find()) throw new IOException(key + " holds no unencrypted private key");
        byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
        if (pem.group(1) != null) der = wrap(SEQUENCE, VERSION_ZERO, algorithmOf(counterpart), wrap(OCTET_STRING, der));
        return KeyFactory.getInstance(counterpart.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(der));
    }

    /** The first element of the encoded key, which is always shorter than 128 bytes. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] der = key.getEncoded();
        int start = 2 + (der[1] < 0 ? der[1] & 0x7f : 0);
        return Arrays.copyOfRange(der, start, start + 2 + der[start + 1]);
    }

    private static byte[] wrap(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        var out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xff) out.writeBytes(new byte[] {(byte) 0x82, (byte) (length >> 8)});
        else if (length > 0x7f) out.write(0x81);
        out.write(length);
        for (byte[] part : parts) out.writeBytes(part);
        return out.toByteArray();
    }
}
