package dev.caravan.cli.acl;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code acl}. */
public final class AclCommands {
    private AclCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("auth-method", "Manage the identity providers that users log in by", t -> authMethods(t)),
                new Entry("binding-rule", "Manage what those who log in may do", t -> bindingRules(t)),
                new Entry("bootstrap", "Make the first management token", t -> new Bootstrap(t)),
                new Entry("policy", "Manage policies", t -> policies(t)),
                new Entry("role", "Manage roles", t -> roles(t)),
                new Entry("token", "Manage tokens", t -> tokens(t)));
    }

    private static Program policies(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("apply", "Create or update a policy", t -> new PolicyApply(t)),
                new Entry("delete", "Delete a policy", t -> new AclDelete(t, Kind.POLICY)),
                new Entry("info", "Show a policy and its rules", t -> new AclInfo<>(t, Kind.POLICY)),
                new Entry("list", "List the policies", t -> new AclList<>(t, Kind.POLICY)),
                new Entry("self", "List the policies of the token in use", t -> new PolicySelf(t)));
    }

    private static Program roles(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("create", "Create a role", t -> new RolePut(t, true)),
                new Entry("delete", "Delete a role", t -> new AclDelete(t, Kind.ROLE)),
                new Entry("info", "Show a role", t -> new RoleInfo(t)),
                new Entry("list", "List the roles", t -> new AclList<>(t, Kind.ROLE)),
                new Entry("update", "Change a role", t -> new RolePut(t, false)));
    }

    private static Program tokens(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("create", "Create a token", t -> new TokenCreate(t)),
                new Entry("delete", "Delete a token", t -> new AclDelete(t, Kind.TOKEN)),
                new Entry("info", "Show a token, with its secret", t -> new AclInfo<>(t, Kind.TOKEN)),
                new Entry("list", "List the tokens", t -> new AclList<>(t, Kind.TOKEN)),
                new Entry("self", "Show the token in use", t -> new TokenSelf(t)),
                new Entry("update", "Change a token's name or what it may do", t -> new TokenUpdate(t)));
    }

    private static Program authMethods(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("create", "Create an auth method", t -> new AuthMethodPut(t, true)),
                new Entry(
                        "delete",
                        "Delete an auth method and its binding rules",
                        t -> new AclDelete(t, Kind.AUTH_METHOD)),
                new Entry("info", "Show an auth method", t -> new AclInfo<>(t, Kind.AUTH_METHOD)),
                new Entry("list", "List the auth methods", t -> new AclList<>(t, Kind.AUTH_METHOD)),
                new Entry("update", "Change an auth method", t -> new AuthMethodPut(t, false)));
    }

    private static Program bindingRules(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("create", "Create a binding rule", t -> new BindingRulePut(t, true)),
                new Entry("delete", "Delete a binding rule", t -> new AclDelete(t, Kind.BINDING_RULE)),
                new Entry("info", "Show a binding rule", t -> new AclInfo<>(t, Kind.BINDING_RULE)),
                new Entry("list", "List the binding rules", t -> new AclList<>(t, Kind.BINDING_RULE)),
                new Entry("update", "Change a binding rule", t -> new BindingRulePut(t, false)));
    }
}
