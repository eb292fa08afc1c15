package dev.caravan.cli.acl;

import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.model.acl.AclToken;
import java.util.List;
import java.util.stream.Stream;

/** The flags that say what a token is called and what it may do. */
final class TokenOptions {
    private final Option<String> name;
    private final Option<String> type;
    private final Option<List<String>> policies;
    private final Option<List<String>> roleIds;
    private final Option<List<String>> roleNames;

    TokenOptions(Options options) {
        name = options.text("name", "text", "A name for people to know it by.");
        type = options.choice(
                "type",
                List.of(AclToken.CLIENT, AclToken.MANAGEMENT),
                "A client token has policies or roles, and a management token may do anything.");
        policies = options.repeated("policy", "name", "A policy that it has.");
        roleIds = options.repeated("role-id", "id", "A role that it has.");
        roleNames = options.repeated("role-name", "name", "A role that it has.");
    }

    /** Policies and roles that are given replace those that it had. */
    AclToken over(AclToken base) {
        List<AclToken.RoleLink> roles = Stream.concat(
                        roleIds.get().stream().map(id -> new AclToken.RoleLink(id, "")),
                        roleNames.get().stream().map(role -> new AclToken.RoleLink("", role)))
                .toList();
        AclToken token = base.withName(name.orElse(base.name())).withType(type.orElse(base.type()));
        return token.withPolicies(policies.isGiven() || token.isManagement() ? policies.get() : base.policies())
                .withRoles(!roles.isEmpty() || token.isManagement() ? roles : base.roles());
    }
}
