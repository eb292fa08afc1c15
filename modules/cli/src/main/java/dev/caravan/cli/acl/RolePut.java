package dev.caravan.cli.acl;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.acl.AclRole;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class RolePut extends ApiCommand {
    private final Option<String> name = options.text("name", "name", "The role's name, of letters, digits and dashes.");
    private final Option<String> description = options.text("description", "text", "What the role is for.");
    private final Option<List<String>> policies = options.repeated("policy", "name", "A policy that the role has.");
    private final @Nullable Option<Boolean> noMerge;
    private final DataFormat format = new DataFormat(options, terminal);

    RolePut(Terminal terminal, boolean isNew) {
        super(
                terminal,
                isNew ? "" : "<id>",
                isNew
                        ? "Creates a role: a set of policies that tokens can share."
                        : "Changes a role, and so every token that has it. Policies are added to those that it has.");
        noMerge = isNew ? null : options.flag("no-merge", "Keep nothing of the role but its ID.");
    }

    @Override
    protected int execute(List<String> arguments) {
        AclRole base = noMerge == null || noMerge.get()
                ? new AclRole(arguments.isEmpty() ? "" : arguments.getFirst(), "", "", List.of(), 0, 0)
                : Kind.ROLE.one(api(), arguments.getFirst()).get(AclRole.class);
        AclRole role = base.with()
                .name(name.orElse(base.name()))
                .description(description.orElse(base.description()))
                .policies(Stream.concat(
                                base.policies().stream(),
                                policies.get().stream().map(AclRole.PolicyLink::new))
                        .toList())
                .build();
        return Kind.ROLE.print(
                (noMerge == null ? Kind.ROLE.fresh(api()) : Kind.ROLE.one(api(), role.id())).put(role),
                format,
                terminal);
    }
}
