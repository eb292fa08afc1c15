package dev.caravan.acl;

import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.Claims;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking, and what they may do.
 *
 * @param token null for an identity
 * @param claims null for a token
 * @param policies those that {@code acl} is made of, so that a client can be told of them and make its own
 */
public record Principal(
        Acl acl, @Nullable AclToken token, @Nullable Claims claims, List<AclPolicy> policies) {
    /** Everyone, while ACLs are off. */
    public static final Principal UNCHECKED = new Principal(Acl.MANAGEMENT, null, null, List.of());

    /** A principal as it goes from a server to a client. */
    public record Described(
            @Nullable AclToken token, @Nullable Claims claims, List<AclPolicy> policies) {
        public Principal compile() {
            if (token != null && token.isManagement()) return new Principal(Acl.MANAGEMENT, token, null, policies);
            List<Policy> parsed = policies.stream()
                    .map(policy -> Policy.parse(policy.name(), policy.rules()))
                    .toList();
            Acl acl = claims instanceof Claims.OfWorkload workload ? Acl.ofWorkload(workload, parsed) : Acl.of(parsed);
            return new Principal(acl, token, claims, policies);
        }
    }

    public Described describe() {
        return new Described(token == null ? null : token.withoutSecret(), claims, policies);
    }

    public boolean hasPolicy(String name) {
        return policies.stream().anyMatch(policy -> policy.name().equals(name));
    }

    public boolean hasRole(String id) {
        return token != null
                && token.roles().stream().anyMatch(role -> role.id().equals(id));
    }
}
