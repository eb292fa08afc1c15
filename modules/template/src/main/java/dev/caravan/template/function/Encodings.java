package dev.caravan.template.function;

import dev.caravan.template.value.TemplateException;
import dev.caravan.template.value.TemplateFunction;
import dev.caravan.text.Utf8;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Base64 and digests, over the bytes of a string. */
public final class Encodings {
    private Encodings() {}

    public static TemplateFunction encode(Base64.Encoder encoder) {
        return TemplateFunction.ofText(text -> encoder.encodeToString(Utf8.encode(text)));
    }

    public static TemplateFunction decode(Base64.Decoder decoder) {
        return TemplateFunction.ofText(text -> {
            try {
                return Utf8.decode(decoder.decode(text.replace("\n", "").replace("\r", "")));
            } catch (IllegalArgumentException e) {
                throw new TemplateException("the text is not valid base64");
            }
        });
    }

    public static TemplateFunction digest(String algorithm) {
        return TemplateFunction.ofText(text -> {
            try {
                return HexFormat.of()
                        .formatHex(MessageDigest.getInstance(algorithm).digest(Utf8.encode(text)));
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    static String hmacSha256(String message, String key) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            // Java refuses an empty key. HMAC pads a key with zeros, so one zero is the same.
            mac.init(new SecretKeySpec(key.isEmpty() ? new byte[1] : Utf8.encode(key), "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(Utf8.encode(message)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
