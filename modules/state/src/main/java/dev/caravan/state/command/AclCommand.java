package dev.caravan.state.command;

import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.acl.AuthMethod;
import dev.caravan.model.acl.BindingRule;
import dev.caravan.model.acl.OneTimeToken;
import dev.caravan.state.AclEdits;
import dev.caravan.state.AclTables;
import dev.caravan.state.EventType;
import dev.caravan.state.Feature;
import dev.caravan.state.Refusal;
import dev.caravan.state.SharedAcls;
import dev.caravan.state.Transaction;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The commands about tokens, policies, roles and the ways to log in. IDs and secrets come with them. */
public sealed interface AclCommand extends Command {
    @Override
    default EventType eventType() {
        return EventType.ACL_CHANGED;
    }

    /** @param resetIndex what the operator wrote in the reset file, or zero */
    record BootstrapAcls(AclToken token, long resetIndex) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            long last = transaction.before().acl().bootstrapIndex();
            if (last != 0 && resetIndex == 0)
                throw Refusal.invalid("ACL bootstrap already done (reset index: " + last + ")");
            if (last != 0 && resetIndex != last)
                throw Refusal.invalid(
                        "Invalid bootstrap reset index (specified %d, reset index: %d)".formatted(resetIndex, last));
            // An operator may bring the same secret again, and it must name one token only.
            transaction
                    .before()
                    .acl()
                    .tokenWithSecret(token.secretId())
                    .ifPresent(old -> transaction.acl().tokens.remove(old.accessorId()));
            new CreateToken(token).apply(transaction);
            transaction.acl().noteBootstrap();
        }
    }

    record PutPolicy(AclPolicy policy) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            transaction.acl().save(policy);
        }
    }

    record DeletePolicy(String name) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            transaction.acl().policies.remove(name);
        }
    }

    record PutRole(AclRole role, boolean isNew) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            AclTables acl = transaction.before().acl();
            if (!isNew && acl.roles().get(role.id()) == null) throw Refusal.invalid("cannot find role " + role.id());
            if (acl.roleNamed(role.name())
                    .filter(rival -> !rival.id().equals(role.id()))
                    .isPresent()) throw Refusal.invalid("role with name " + role.name() + " already exists");
            for (AclRole.PolicyLink link : role.policies()) {
                if (acl.policies().get(link.name()) == null) throw Refusal.invalid("cannot find policy " + link.name());
            }
            transaction.acl().save(role);
        }
    }

    record DeleteRole(String id) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            transaction.acl().roles.require(id, "ACL role");
            transaction.acl().roles.remove(id);
        }
    }

    record CreateToken(AclToken token) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            transaction.acl().save(token.withRoles(linkedRoles(transaction, token)));
        }
    }

    /** Changes a token's name and what it may do. The rest is for life, and may be left out. */
    record UpdateToken(AclToken token) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            AclToken old = transaction.acl().tokens.get(token.accessorId());
            if (old == null) throw Refusal.invalid("cannot find token " + token.accessorId());
            if (token.global() != old.global()) throw Refusal.invalid("cannot toggle global mode");
            if (!token.expirationTtl().isZero() && !token.expirationTtl().equals(old.expirationTtl()))
                throw Refusal.invalid("cannot update expiration TTL");
            if (token.expirationTime() != null && !token.expirationTime().equals(old.expirationTime()))
                throw Refusal.invalid("cannot update expiration time");
            transaction
                    .acl()
                    .save(old.with()
                            .name(token.name())
                            .type(token.type())
                            .policies(token.policies())
                            .roles(linkedRoles(transaction, token))
                            .build());
        }
    }

    record DeleteTokens(List<String> accessorIds) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            for (String accessor : accessorIds) {
                if (transaction.acl().tokens.get(accessor) == null)
                    throw Refusal.invalid("Cannot delete nonexistent tokens: " + accessor);
                transaction.acl().tokens.remove(accessor);
            }
        }
    }

    /** The commands that came with {@link Feature#ONE_TIME_TOKENS}. */
    sealed interface OneTimeTokenCommand extends AclCommand {
        @Override
        default Feature feature() {
            return Feature.ONE_TIME_TOKENS;
        }
    }

    record CreateOneTimeToken(String secret, String accessorId, Duration ttl) implements OneTimeTokenCommand {
        @Override
        public void apply(Transaction transaction) {
            long index = transaction.index();
            transaction
                    .acl()
                    .oneTimeTokens
                    .put(new OneTimeToken(secret, accessorId, transaction.now().plus(ttl), index, index));
        }
    }

    /** Of several who race for one, only the first sees it among the changes. */
    record DeleteOneTimeTokens(List<String> secrets) implements OneTimeTokenCommand {
        @Override
        public void apply(Transaction transaction) {
            secrets.forEach(transaction.acl().oneTimeTokens::remove);
        }
    }

    record PutAuthMethod(AuthMethod method) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            Optional<AuthMethod> rival = transaction
                    .before()
                    .acl()
                    .authMethods()
                    .all()
                    .filter(other -> other.isDefault() && !other.name().equals(method.name()))
                    .findFirst();
            if (method.isDefault() && rival.isPresent())
                throw Refusal.invalid(
                        "default method already exists: " + rival.get().name());
            AuthMethod old = transaction.acl().authMethods.get(method.name());
            transaction
                    .acl()
                    .save(method.withCreateTime(old == null ? transaction.now() : old.createTime())
                            .withModifyTime(transaction.now()));
        }
    }

    /** Its binding rules go with it, or a later method of the same name would inherit them. */
    record DeleteAuthMethod(String name) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            transaction.acl().authMethods.require(name, "ACL auth method");
            transaction.acl().authMethods.remove(name);
            transaction
                    .before()
                    .acl()
                    .bindingRules()
                    .all()
                    .filter(rule -> rule.authMethod().equals(name))
                    .forEach(rule -> transaction.acl().bindingRules.remove(rule.id()));
        }
    }

    record PutBindingRule(BindingRule rule) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            if (transaction.acl().authMethods.get(rule.authMethod()) == null)
                throw Refusal.invalid("ACL auth method " + rule.authMethod() + " not found");
            BindingRule old = transaction.acl().bindingRules.get(rule.id());
            transaction
                    .acl()
                    .save(rule.withCreateTime(old == null ? transaction.now() : old.createTime())
                            .withModifyTime(transaction.now()));
        }
    }

    record DeleteBindingRule(String id) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            transaction.acl().bindingRules.require(id, "ACL binding rule");
            transaction.acl().bindingRules.remove(id);
        }
    }

    /** Takes over rows that the authoritative region has checked. One that has changed is in both. */
    record ReplicateAcls(SharedAcls added, SharedAcls removed) implements AclCommand {
        @Override
        public void apply(Transaction transaction) {
            AclEdits acl = transaction.acl();
            removed.policies().forEach(row -> acl.policies.remove(row.name()));
            removed.roles().forEach(row -> acl.roles.remove(row.id()));
            removed.tokens().forEach(row -> acl.tokens.remove(row.accessorId()));
            removed.authMethods().forEach(row -> acl.authMethods.remove(row.name()));
            removed.bindingRules().forEach(row -> acl.bindingRules.remove(row.id()));
            added.policies().forEach(acl::save);
            added.roles().forEach(acl::save);
            // This region may have collected an expired token that the other still has.
            added.tokens().stream()
                    .filter(token -> !token.hasExpired(transaction.now()))
                    .forEach(acl::save);
            added.authMethods().forEach(acl::save);
            added.bindingRules().forEach(acl::save);
        }
    }

    private static List<AclToken.RoleLink> linkedRoles(Transaction transaction, AclToken token) {
        AclTables acl = transaction.before().acl();
        return token.roles().stream()
                .map(link -> (link.id().isEmpty()
                                ? acl.roleNamed(link.name())
                                : acl.roles().find(link.id()))
                        .orElseThrow(() ->
                                Refusal.invalid("cannot find role " + (link.id().isEmpty() ? link.name() : link.id()))))
                .map(role -> new AclToken.RoleLink(role.id(), role.name()))
                .distinct()
                .toList();
    }
}
