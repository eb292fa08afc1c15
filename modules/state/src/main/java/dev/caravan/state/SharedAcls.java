package dev.caravan.state;

import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.BindingRule;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The ACL rows that every region has. Of the tokens, those are the global ones. */
public record SharedAcls(
        List<AclPolicy> policies,
        List<AclRole> roles,
        List<AclToken> tokens,
        List<AuthMethod> authMethods,
        List<BindingRule> bindingRules) {
    /** With no indexes, which are each region's own. */
    public static SharedAcls of(AclTables acl) {
        return new SharedAcls(
                acl.policies()
                        .all()
                        .map(row -> row.withCreateIndex(0).withModifyIndex(0))
                        .toList(),
                acl.roles()
                        .all()
                        .map(row -> row.withCreateIndex(0).withModifyIndex(0))
                        .toList(),
                acl.tokens()
                        .all()
                        .filter(AclToken::global)
                        .map(row -> row.withCreateIndex(0).withModifyIndex(0))
                        .toList(),
                acl.authMethods()
                        .all()
                        .map(row -> row.withCreateIndex(0).withModifyIndex(0))
                        .toList(),
                acl.bindingRules()
                        .all()
                        .map(row -> row.withCreateIndex(0).withModifyIndex(0))
                        .toList());
    }

    /** The rows that the other lacks, or has in another form. */
    public SharedAcls without(SharedAcls other) {
        return new SharedAcls(
                without(policies, other.policies),
                without(roles, other.roles),
                without(tokens, other.tokens),
                without(authMethods, other.authMethods),
                without(bindingRules, other.bindingRules));
    }

    private static <T> List<T> without(List<T> rows, List<T> others) {
        Set<T> known = new HashSet<>(others);
        return rows.stream().filter(row -> !known.contains(row)).toList();
    }
}
