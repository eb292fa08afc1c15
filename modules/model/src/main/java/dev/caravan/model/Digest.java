package dev.caravan.model;

import dev.caravan.model.codec.JsonCodec;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The "Hash" of a row, by which a client can tell that it has changed. No secret goes into one. */
public final class Digest {
    private Digest() {}

    public static Bytes of(@Nullable Object... contents) {
        try {
            return Bytes.copyOf(MessageDigest.getInstance("SHA-256").digest(JsonCodec.write(Arrays.asList(contents))));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }
}
