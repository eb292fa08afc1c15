package dev.caravan.cli.acl;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclToken;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

final class PolicySelf extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);

    PolicySelf(Terminal terminal) {
        super(terminal, "", "Lists the policies of the token or the workload identity in use.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (!format.isChosen()
                && Kind.TOKEN
                        .one(api(), "self")
                        .find(AclToken.class)
                        .filter(AclToken::isManagement)
                        .isPresent()) {
            terminal.println("This is a management token. No individual policies are assigned.");
            return 0;
        }
        return format.printList(
                Kind.POLICY.one(api(), "self").get(),
                AclPolicy.class,
                policies -> Table.<AclPolicy>of(policies)
                        .column("Name", AclPolicy::name)
                        .column("Job ID", policy -> scope(policy, AclPolicy.JobAcl::jobId))
                        .column("Group Name", policy -> scope(policy, AclPolicy.JobAcl::group))
                        .column("Task Name", policy -> scope(policy, AclPolicy.JobAcl::task))
                        .orElse("No policies found for this identity."));
    }

    private static String scope(AclPolicy policy, Function<AclPolicy.JobAcl, String> part) {
        return Optional.ofNullable(policy.jobAcl())
                .map(part)
                .filter(name -> !name.isEmpty())
                .orElse("<not specified>");
    }
}
