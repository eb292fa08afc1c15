package dev.caravan.model.acl;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Bytes;
import dev.caravan.model.Digest;
import dev.caravan.model.codec.AsText;
import dev.caravan.model.codec.Computed;
import dev.caravan.model.codec.NullWhenEmpty;
import dev.caravan.model.codec.OmitEmpty;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a request shows in order to be let in.
 *
 * @param accessorId names it in public
 * @param type {@link #CLIENT} or {@link #MANAGEMENT}
 * @param global it is replicated to every region
 * @param expirationTtl what its expiry was asked for with, or zero
 */
@RecordBuilder
@NullWhenEmpty
public record AclToken(
        String accessorId,
        @OmitEmpty String secretId,
        String name,
        String type,
        List<String> policies,
        List<RoleLink> roles,
        boolean global,
        @Nullable Instant createTime,
        @NullWhenEmpty @Nullable Instant expirationTime,
        @AsText Duration expirationTtl,
        long createIndex,
        long modifyIndex)
        implements AclTokenBuilder.With {
    public static final String CLIENT = "client";
    public static final String MANAGEMENT = "management";

    /** What a request without a token is taken to have. */
    public static final AclToken ANONYMOUS =
            named("Anonymous Token", CLIENT).withAccessorId("anonymous").withPolicies(List.of(AclPolicy.ANONYMOUS));

    /** A request may give either. */
    public record RoleLink(String id, String name) {}

    public AclToken {
        expirationTtl = requireNonNullElse(expirationTtl, Duration.ZERO);
    }

    public static AclToken named(String name, String type) {
        return new AclToken("", "", name, type, List.of(), List.of(), false, null, null, Duration.ZERO, 0, 0);
    }

    public boolean isManagement() {
        return type.equals(MANAGEMENT);
    }

    public boolean hasExpired(Instant now) {
        return expirationTime != null && !now.isBefore(expirationTime);
    }

    public AclToken withoutSecret() {
        return withSecretId("");
    }

    @Computed
    public Bytes hash() {
        return Digest.of(name, type, policies, roles, global);
    }

    @Override
    public String toString() {
        return "token " + accessorId;
    }
}
