package dev.caravan.model.acl;

import dev.caravan.model.Bytes;
import dev.caravan.model.Digest;
import dev.caravan.model.codec.Computed;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;

/** A set of policies that tokens can share. They refer to it by its ID, so it can be renamed. */
@RecordBuilder
public record AclRole(
        String id, String name, String description, List<PolicyLink> policies, long createIndex, long modifyIndex)
        implements AclRoleBuilder.With {
    public record PolicyLink(String name) {}

    @Computed
    public Bytes hash() {
        return Digest.of(name, description, policies);
    }
}
