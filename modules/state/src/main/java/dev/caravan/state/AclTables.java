package dev.caravan.state;

import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.BindingRule;
import dev.caravan.model.acl.OneTimeToken;
import java.util.List;
import java.util.Optional;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * The part of the state that says who may do what.
 *
 * @param tokens by accessor
 * @param bootstrapIndex that of the latest bootstrap, or zero
 * @param accessorBySecret derived
 */
public record AclTables(
        Table<String, AclPolicy> policies,
        Table<String, AclRole> roles,
        Table<String, AclToken> tokens,
        Table<String, OneTimeToken> oneTimeTokens,
        Table<String, AuthMethod> authMethods,
        Table<String, BindingRule> bindingRules,
        long bootstrapIndex,
        PMap<String, String> accessorBySecret) {
    static final AclTables EMPTY = new AclTables(
            Table.empty(),
            Table.empty(),
            Table.empty(),
            Table.empty(),
            Table.empty(),
            Table.empty(),
            0,
            HashTreePMap.empty());

    static PMap<String, String> indexSecrets(PMap<String, String> index, List<Change<AclToken>> changes) {
        for (Change<AclToken> change : changes) {
            if (change.before() != null) index = index.minus(change.before().secretId());
        }
        for (Change<AclToken> change : changes) {
            if (change.after() != null)
                index = index.plus(change.after().secretId(), change.after().accessorId());
        }
        return index;
    }

    /** It may have expired. */
    public Optional<AclToken> tokenWithSecret(String secret) {
        return Optional.ofNullable(accessorBySecret.get(secret)).map(tokens::at);
    }

    public Optional<AclRole> roleNamed(String name) {
        return roles.all().filter(role -> role.name().equals(name)).findFirst();
    }

    /** The token with those of its roles that still exist, by the names that they have now. */
    public AclToken withCurrentRoles(AclToken token) {
        return token.withRoles(token.roles().stream()
                .flatMap(link -> roles.find(link.id()).stream())
                .map(role -> new AclToken.RoleLink(role.id(), role.name()))
                .toList());
    }
}
