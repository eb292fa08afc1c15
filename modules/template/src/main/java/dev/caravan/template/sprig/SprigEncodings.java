package dev.caravan.template.sprig;

import static dev.caravan.template.value.TemplateFunction.of;
import static dev.caravan.template.value.TemplateFunction.ofText;
import static dev.caravan.template.value.TemplateFunction.ofTexts;

import dev.caravan.template.format.JsonReader;
import dev.caravan.template.function.Encodings;
import dev.caravan.template.function.Helpers;
import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.text.Utf8;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.Adler32;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.mindrot.jbcrypt.BCrypt;

/** Sprig's encodings, digests and ciphers. */
final class SprigEncodings {
    private static final String BASE_32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
    private static final int AES_BLOCK_BYTES = 16;
    private static final int AES_KEY_BYTES = 32;

    private SprigEncodings() {}

    static @Nullable TemplateFunction find(String name) {
        return switch (name) {
            case "b64enc" -> Encodings.encode(Base64.getEncoder());
            case "b64dec" -> Encodings.decode(Base64.getDecoder());
            case "b32enc" -> ofText(SprigEncodings::toBase32);
            case "b32dec" -> ofText(SprigEncodings::fromBase32);
            case "toJson" -> Helpers.find("toJSON");
            case "toPrettyJson" -> Helpers.find("toJSONPretty");
            case "toRawJson" -> Helpers.find("toUnescapedJSON");
            case "fromJson" -> of(1, a -> JsonReader.read(a.string(0)));
            case "sha1sum" -> Encodings.digest("SHA-1");
            case "sha256sum" -> Encodings.digest("SHA-256");
            case "sha512sum" -> Encodings.digest("SHA-512");
            case "adler32sum" -> ofText(SprigEncodings::adler32);
            case "bcrypt" -> ofText(SprigEncodings::bcrypt);
            case "htpasswd" -> ofTexts(SprigEncodings::htpasswd);
            case "encryptAES" -> ofTexts(SprigEncodings::encrypt);
            case "decryptAES" -> ofTexts(SprigEncodings::decrypt);
            case "derivePassword",
                    "genPrivateKey",
                    "buildCustomCert",
                    "genCA",
                    "genCAWithKey",
                    "genSelfSignedCert",
                    "genSelfSignedCertWithKey",
                    "genSignedCert",
                    "genSignedCertWithKey" ->
                _ -> {
                    throw new TemplateException(
                            "Caravan does not make keys or certificates in templates; store one in a variable");
                };
            default -> null;
        };
    }

    private static String toBase32(String text) {
        StringBuilder out = new StringBuilder();
        int buffer = 0;
        int bits = 0;
        for (byte b : Utf8.encode(text)) {
            buffer = buffer << 8 | (b & 0xFF);
            for (bits += 8; bits >= 5; bits -= 5) out.append(BASE_32.charAt((buffer >> (bits - 5)) & 31));
        }
        if (bits > 0) out.append(BASE_32.charAt((buffer << (5 - bits)) & 31));
        return out.repeat('=', Math.floorMod(-out.length(), 8)).toString();
    }

    private static String fromBase32(String text) {
        var out = new ByteArrayOutputStream();
        int buffer = 0;
        int bits = 0;
        for (int digit :
                text.chars().filter(c -> c != '=').map(BASE_32::indexOf).toArray()) {
            if (digit < 0) throw new TemplateException("the text is not valid base32");
            buffer = buffer << 5 | digit;
            for (bits += 5; bits >= 8; bits -= 8) out.write(buffer >> (bits - 8));
        }
        return Utf8.decode(out.toByteArray());
    }

    private static String adler32(String text) {
        Adler32 checksum = new Adler32();
        checksum.update(Utf8.encode(text));
        return String.valueOf(checksum.getValue());
    }

    private static String bcrypt(String secret) {
        return BCrypt.hashpw(secret, BCrypt.gensalt());
    }

    private static String htpasswd(String user, String password) {
        if (user.contains(":")) throw new TemplateException("a user's name must have no colon");
        return user + ":" + bcrypt(password);
    }

    private static String encrypt(String password, String text) {
        if (text.isEmpty()) return "";
        byte[] vector = new byte[AES_BLOCK_BYTES];
        new SecureRandom().nextBytes(vector);
        byte[] sealed = aes(Cipher.ENCRYPT_MODE, password, vector, Utf8.encode(text));
        return Base64.getEncoder()
                .encodeToString(ByteBuffer.allocate(vector.length + sealed.length)
                        .put(vector)
                        .put(sealed)
                        .array());
    }

    private static String decrypt(String password, String text) {
        if (text.isEmpty()) return "";
        try {
            byte[] all = Base64.getDecoder().decode(text);
            byte[] sealed = Arrays.copyOfRange(all, AES_BLOCK_BYTES, all.length);
            return Utf8.decode(aes(Cipher.DECRYPT_MODE, password, Arrays.copyOf(all, AES_BLOCK_BYTES), sealed));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new TemplateException("the text is not what encryptAES gives");
        }
    }

    /** Sprig's format: CBC, keyed by the password itself, padded with zeros. */
    private static byte[] aes(int mode, String password, byte[] vector, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
            cipher.init(
                    mode,
                    new SecretKeySpec(Arrays.copyOf(Utf8.encode(password), AES_KEY_BYTES), "AES"),
                    new IvParameterSpec(vector));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new TemplateException("the text cannot be decrypted with this password");
        }
    }
}
