package dev.caravan.state;

import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.BindingRule;
import dev.caravan.model.acl.OneTimeToken;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The {@link AclTables} while a command works on them. */
public final class AclEdits {
    public final Edits<String, AclPolicy> policies;
    public final Edits<String, AclRole> roles;
    public final Edits<String, AclToken> tokens;
    public final Edits<String, OneTimeToken> oneTimeTokens;
    public final Edits<String, AuthMethod> authMethods;
    public final Edits<String, BindingRule> bindingRules;

    private final AclTables before;
    private final long index;
    private long bootstrapIndex;

    AclEdits(AclTables before, long index) {
        this.before = before;
        this.index = index;
        policies = new Edits<>(before.policies(), AclPolicy::name);
        roles = new Edits<>(before.roles(), AclRole::id);
        tokens = new Edits<>(before.tokens(), AclToken::accessorId);
        oneTimeTokens = new Edits<>(before.oneTimeTokens(), OneTimeToken::oneTimeSecretId);
        authMethods = new Edits<>(before.authMethods(), AuthMethod::name);
        bindingRules = new Edits<>(before.bindingRules(), BindingRule::id);
        bootstrapIndex = before.bootstrapIndex();
    }

    public void noteBootstrap() {
        bootstrapIndex = index;
    }

    public void save(AclPolicy policy) {
        policies.put(policy.withCreateIndex(created(before.policies().get(policy.name()), AclPolicy::createIndex))
                .withModifyIndex(index));
    }

    public void save(AclRole role) {
        roles.put(role.withCreateIndex(created(before.roles().get(role.id()), AclRole::createIndex))
                .withModifyIndex(index));
    }

    public void save(AclToken token) {
        tokens.put(token.withCreateIndex(created(before.tokens().get(token.accessorId()), AclToken::createIndex))
                .withModifyIndex(index));
    }

    public void save(AuthMethod method) {
        authMethods.put(
                method.withCreateIndex(created(before.authMethods().get(method.name()), AuthMethod::createIndex))
                        .withModifyIndex(index));
    }

    public void save(BindingRule rule) {
        bindingRules.put(rule.withCreateIndex(created(before.bindingRules().get(rule.id()), BindingRule::createIndex))
                .withModifyIndex(index));
    }

    private <V> long created(@Nullable V old, ToLongFunction<V> createIndex) {
        return old == null ? index : createIndex.applyAsLong(old);
    }

    AclChanges changes() {
        return new AclChanges(
                policies.changes(),
                roles.changes(),
                tokens.changes(),
                oneTimeTokens.changes(),
                authMethods.changes(),
                bindingRules.changes());
    }

    AclTables commit() {
        return new AclTables(
                policies.commit(index),
                roles.commit(index),
                tokens.commit(index),
                oneTimeTokens.commit(index),
                authMethods.commit(index),
                bindingRules.commit(index),
                bootstrapIndex,
                AclTables.indexSecrets(before.accessorBySecret(), tokens.changes()));
    }
}
