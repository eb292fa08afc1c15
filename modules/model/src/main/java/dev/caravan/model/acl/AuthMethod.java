package dev.caravan.model.acl;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Bytes;
import dev.caravan.model.Digest;
import dev.caravan.model.codec.AsText;
import dev.caravan.model.codec.Computed;
import dev.caravan.model.codec.Json;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An identity provider whose word is good for a token.
 *
 * @param type {@link #OIDC} or {@link #JWT}
 * @param tokenLocality "local" or "global"
 * @param isDefault {@code login} uses it unless told otherwise
 */
@RecordBuilder
public record AuthMethod(
        String name,
        String type,
        String tokenLocality,
        String tokenNameFormat,
        @AsText Duration maxTokenTtl,
        @Json("Default") boolean isDefault,
        @Nullable AuthMethodConfig config,
        @Nullable Instant createTime,
        @Nullable Instant modifyTime,
        long createIndex,
        long modifyIndex)
        implements AuthMethodBuilder.With {
    public static final String OIDC = "OIDC";
    public static final String JWT = "JWT";

    public AuthMethod {
        maxTokenTtl = requireNonNullElse(maxTokenTtl, Duration.ZERO);
    }

    public boolean makesGlobalTokens() {
        return tokenLocality.equals("global");
    }

    public AuthMethod redacted() {
        return config == null ? this : withConfig(config.redacted());
    }

    @Computed
    public Bytes hash() {
        return Digest.of(
                name,
                type,
                tokenLocality,
                tokenNameFormat,
                maxTokenTtl,
                isDefault,
                redacted().config());
    }
}
