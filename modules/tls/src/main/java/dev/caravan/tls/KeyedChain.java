package dev.caravan.tls;

import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/** A certificate, followed by those of its issuers that were given, and its private key. */
public record KeyedChain(List<X509Certificate> chain, PrivateKey key) {
    public static KeyedChain read(Path certificateFile, Path keyFile) throws IOException {
        List<X509Certificate> chain = Pem.certificates(certificateFile);
        return new KeyedChain(chain, Pem.privateKey(keyFile, chain.getFirst().getPublicKey()));
    }

    public X509Certificate certificate() {
        return chain.getFirst();
    }

    /** Keeps the key out of logs. */
    @Override
    public String toString() {
        return certificate().getSubjectX500Principal().getName();
    }
}
