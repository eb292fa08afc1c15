package dev.caravan.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Reads the keys and certificates of an auth method. Each method throws {@link IllegalArgumentException} for any other text. */
final class PemKeys {
    private PemKeys() {}

    /** A key, or a certificate that holds one. */
    static PublicKey publicKey(String pem) {
        try (var parser = new PEMParser(new StringReader(pem.strip()))) {
            return new JcaPEMKeyConverter()
                    .getPublicKey(
                            switch (parser.readObject()) {
                                case SubjectPublicKeyInfo key -> key;
                                case X509CertificateHolder certificate -> certificate.getSubjectPublicKeyInfo();
                                case null, default -> throw new IOException();
                            });
        } catch (IOException | IllegalStateException e) {
            throw new IllegalArgumentException("it is not a public key in PEM", e);
        }
    }

    static PrivateKey privateKey(String pem) {
        try (var parser = new PEMParser(new StringReader(pem.strip()))) {
            return new JcaPEMKeyConverter()
                    .getPrivateKey(
                            switch (parser.readObject()) {
                                case PrivateKeyInfo key -> key;
                                case PEMKeyPair pair -> pair.getPrivateKeyInfo();
                                case null, default -> throw new IOException();
                            });
        } catch (IOException | IllegalStateException e) {
            throw new IllegalArgumentException("it is not an unencrypted private key in PEM", e);
        }
    }

    static List<X509Certificate> certificates(String pem) {
        try {
            List<X509Certificate> found = CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(pem.strip().getBytes(UTF_8)))
                    .stream()
                    .map(X509Certificate.class::cast)
                    .toList();
            if (found.isEmpty()) throw new CertificateException();
            return found;
        } catch (CertificateException e) {
            throw new IllegalArgumentException("it is not a certificate in PEM", e);
        }
    }
}
