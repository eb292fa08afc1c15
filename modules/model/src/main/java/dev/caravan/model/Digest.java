package dev.caravan.model;

import dev.caravan.model.codec.JsonCodec;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** SHA-256. */
public final class Digest {
    private Digest() {}

    /** The "Hash" of a row, by which a client can tell that it has changed. No secret goes into one. */
    public static Bytes of(@Nullable Object... contents) {
        return Bytes.copyOf(sha256(JsonCodec.write(Arrays.asList(contents))));
    }

    public static byte[] sha256(byte[] content) {
        return sha256().digest(content);
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
