package dev.caravan.server.login;

import dev.caravan.tls.Pem;
import java.io.IOException;
import java.io.StringReader;
import java.security.PrivateKey;
import java.security.PublicKey;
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
            return Pem.certificates("it", pem);
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }
}
