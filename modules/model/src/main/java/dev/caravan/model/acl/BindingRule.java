package dev.caravan.model.acl;

import dev.caravan.model.Bytes;
import dev.caravan.model.Digest;
import dev.caravan.model.codec.Computed;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Gives a role, a policy or management to those who log in by a method and whose claims pass a filter.
 *
 * @param selector empty for everyone
 * @param bindName may hold claims, as in <code>team-${value.team}</code>
 */
@RecordBuilder
public record BindingRule(
        String id,
        String description,
        String authMethod,
        String selector,
        String bindType,
        String bindName,
        @Nullable Instant createTime,
        @Nullable Instant modifyTime,
        long createIndex,
        long modifyIndex)
        implements BindingRuleBuilder.With {
    public static final String ROLE = "role";
    public static final String POLICY = "policy";
    public static final String MANAGEMENT = "management";

    @Computed
    public Bytes hash() {
        return Digest.of(description, authMethod, selector, bindType, bindName);
    }
}
