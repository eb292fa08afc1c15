package dev.caravan.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Certificates and keys in PEM files. Each {@link IOException} has a message for the user, which names the file. */
public final class Pem {
    private static final Pattern CERTIFICATE = Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*)-----END");
    private static final Pattern KEY =
            Pattern.compile("-----BEGIN (EC |RSA |)PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
    private static final int LINE_CHARS = 64;
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_ZERO = {0x02, 1, 0};

    private Pem() {}

    /** At least one. Whatever else the file holds, such as comments or a key, is passed over. */
    public static List<X509Certificate> certificates(Path file) throws IOException {
        return certificates("\"" + file + "\"", read(file));
    }

    /** @param source what a message calls the text */
    public static List<X509Certificate> certificates(String source, String text) throws IOException {
        List<X509Certificate> found = new ArrayList<>();
        try {
            CertificateFactory factory = CertificateFactory.getInstance("X.509");
            for (Matcher block = CERTIFICATE.matcher(text); block.find(); ) {
                byte[] der = Base64.getMimeDecoder().decode(block.group(1));
                found.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(der)));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            throw new IOException(source + " holds no valid certificate: " + e.getMessage(), e);
        }
        if (found.isEmpty()) throw new IOException(source + " holds no certificate");
        return List.copyOf(found);
    }

    /** The key that belongs to a certificate's public one, from PKCS #8, PKCS #1 or SEC 1. */
    public static PrivateKey privateKey(Path file, PublicKey partner) throws IOException {
        Matcher block = KEY.matcher(read(file));
        if (!block.find()) throw new IOException("\"" + file + "\" holds no unencrypted private key");
        String mismatch = "the key in \"" + file + "\" does not belong to the certificate";
        try {
            byte[] encoded = Base64.getMimeDecoder().decode(block.group(2));
            byte[] pkcs8 = block.group(1).isEmpty()
                    ? encoded
                    : der(SEQUENCE, VERSION_ZERO, algorithmOf(partner), der(OCTET_STRING, encoded));
            PrivateKey key =
                    KeyFactory.getInstance(partner.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            if (!arePair(key, partner)) throw new IOException(mismatch);
            return key;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IOException(mismatch, e);
        }
    }

    /** @param label such as "CERTIFICATE" */
    public static String encode(String label, byte[] der) {
        String lines = Base64.getMimeEncoder(LINE_CHARS, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    /** The JDK's name for the usual way to sign with a key. */
    public static String signatureAlgorithm(PrivateKey key) {
        return switch (key.getAlgorithm()) {
            case "EC" -> "SHA256withECDSA";
            case "RSA" -> "SHA256withRSA";
            default ->
                key instanceof java.security.interfaces.EdECKey edwards
                        ? edwards.getParams().getName()
                        : key.getAlgorithm();
        };
    }

    private static boolean arePair(PrivateKey key, PublicKey partner) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(signatureAlgorithm(key));
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(partner);
        return signature.verify(signed);
    }

    /** The JDK reads only PKCS #8: an older key, behind the algorithm that its public key begins with. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] encoded = key.getEncoded();
        int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7f : 0);
        return Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xff) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7f) {
            out.write(0x81);
        }
        out.write(length);
        for (byte[] part : parts) out.writeBytes(part);
        return out.toByteArray();
    }

    private static String read(Path file) throws IOException {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException e) {
            String reason = switch (e) {
                case NoSuchFileException _ -> "no such file or directory";
                case AccessDeniedException _ -> "permission denied";
                default -> String.valueOf(e.getMessage());
            };
            throw new IOException("cannot read \"" + file + "\": " + reason, e);
        }
    }
}
