package dev.caravan.model.view;

import dev.caravan.model.Id;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.UnixNanos;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bodies of the routes about root keys and identities. */
public final class IdentityBodies {
    private IdentityBodies() {}

    public enum KeyState {
        PREPUBLISHED,
        ACTIVE,
        REKEYING,
        INACTIVE
    }

    /** All that is ever shown of a root key. */
    public record Key(
            Id keyId,
            String algorithm,
            KeyState state,
            @UnixNanos @Nullable Instant createTime,
            @UnixNanos @Nullable Instant publishTime,
            long createIndex,
            long modifyIndex) {}

    public record Rotated(Key key, long index) {}

    public record Introduce(
            String nodeName,
            String nodePool,
            @Json("TTL") @Nullable Duration ttl) {}

    public record Introduction(@Json("JWT") String jwt) {}

    public record NodeClaims(Map<String, Object> claims) {}
}
