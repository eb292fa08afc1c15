package dev.caravan.hcl.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.hcl.source.Limits;
import dev.caravan.hcl.value.LimitException;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import javax.crypto.Cipher;
import org.jspecify.annotations.Nullable;
import org.mindrot.jbcrypt.BCrypt;

/** Hashes, decryption and UUIDs. */
final class CryptoFunctions {
    private static final int BCRYPT_DEFAULT_COST = 10;
    private static final int BCRYPT_MAX_COST = 14;
    private static final int BCRYPT_MAX_BYTES = 72;
    /** Hashing and decrypting are slow by design, so a file may do only so much of them. */
    private static final long SLOW_CALL_STEPS = Limits.EVALUATION_STEPS / 64;

    /** What PKCS #8 puts before an RSA key: a version, and the algorithm's identifier. */
    private static final String PKCS8_RSA_HEADER = "020100300d06092a864886f70d0101010500";

    private CryptoFunctions() {}

    static @Nullable Builtin find(String name) {
        return switch (name) {
            case "md5" -> hash("MD5");
            case "sha1" -> hash("SHA-1");
            case "sha256" -> hash("SHA-256");
            case "sha512" -> hash("SHA-512");
            case "bcrypt" -> Builtin.between(1, 2, CryptoFunctions::bcrypt).costing(SLOW_CALL_STEPS);
            case "rsadecrypt" -> Builtin.ofTexts(CryptoFunctions::decrypt).costing(SLOW_CALL_STEPS / 16);
            case "uuidv4" ->
                Builtin.between(0, 0, _ -> Value.of(UUID.randomUUID().toString()));
            case "uuidv5" -> Builtin.ofTexts(CryptoFunctions::nameBasedUuid);
            default -> null;
        };
    }

    private static Builtin hash(String algorithm) {
        return Builtin.ofText(text -> HexFormat.of().formatHex(digest(algorithm).digest(text.getBytes(UTF_8))));
    }

    private static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Value bcrypt(List<Value> arguments) {
        String secret = arguments.getFirst().asString();
        int cost = arguments.size() == 2 ? arguments.getLast().asInt() : BCRYPT_DEFAULT_COST;
        if (cost > BCRYPT_MAX_COST) throw new LimitException("the cost is over the limit of " + BCRYPT_MAX_COST);
        if (secret.getBytes(UTF_8).length > BCRYPT_MAX_BYTES) {
            throw new ValueException("the text is longer than " + BCRYPT_MAX_BYTES + " bytes");
        }
        return Value.of(BCrypt.hashpw(secret, BCrypt.gensalt(cost < 4 ? BCRYPT_DEFAULT_COST : cost)));
    }

    private static String decrypt(String ciphertext, String pem) {
        if (!pem.contains("PRIVATE KEY-----") || pem.contains("ENCRYPTED")) {
            throw new ValueException("the key must be an RSA private key in PEM form, with no passphrase");
        }
        byte[] key = EncodingFunctions.base64(pem.replaceAll("-----[A-Z ]+-----|\\s", ""));
        if (pem.contains("BEGIN RSA"))
            key = der(0x30, HexFormat.of().parseHex(PKCS8_RSA_HEADER), der(0x04, new byte[0], key));
        try {
            Cipher cipher = Cipher.getInstance("RSA/ECB/PKCS1Padding");
            cipher.init(
                    Cipher.DECRYPT_MODE, KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(key)));
            return EncodingFunctions.utf8(cipher.doFinal(EncodingFunctions.base64(ciphertext)), "the result");
        } catch (GeneralSecurityException e) {
            throw new ValueException("the text cannot be decrypted with this key");
        }
    }

    /** A DER element with a length of two bytes, which suits RSA keys of every size in use. */
    private static byte[] der(int tag, byte[] head, byte[] tail) {
        int length = head.length + tail.length;
        return ByteBuffer.allocate(4 + length)
                .put((byte) tag)
                .put((byte) 0x82)
                .putShort((short) length)
                .put(head)
                .put(tail)
                .array();
    }

    private static String nameBasedUuid(String namespace, String name) {
        String space = switch (namespace) {
            case "dns" -> "6ba7b810-9dad-11d1-80b4-00c04fd430c8";
            case "url" -> "6ba7b811-9dad-11d1-80b4-00c04fd430c8";
            case "oid" -> "6ba7b812-9dad-11d1-80b4-00c04fd430c8";
            case "x500" -> "6ba7b814-9dad-11d1-80b4-00c04fd430c8";
            default -> namespace;
        };
        String hex = space.replaceAll("^urn:uuid:|[-{}]", "");
        if (!hex.matches("\\p{XDigit}{32}"))
            throw new ValueException("the namespace must be dns, url, oid, x500 or a UUID");
        MessageDigest sha1 = digest("SHA-1");
        sha1.update(HexFormat.of().parseHex(hex));
        ByteBuffer hash = ByteBuffer.wrap(sha1.digest(name.getBytes(UTF_8)));
        long withVersion = (hash.getLong() & ~0xF000L) | 0x5000L;
        long withVariant = (hash.getLong() & (-1L >>> 2)) | Long.MIN_VALUE;
        return new UUID(withVersion, withVariant).toString();
    }
}
