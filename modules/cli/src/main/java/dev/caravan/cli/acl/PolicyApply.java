package dev.caravan.cli.acl;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.acl.AclPolicy;
import java.util.List;

final class PolicyApply extends ApiCommand {
    private final Option<String> description = options.text("description", "text", "What the policy is for.");
    private final Option<String> job = options.text("job", "id", "Give it to this job's workloads. Needs -namespace.");
    private final Option<String> group = options.text("group", "name", "Give it to only this group of the job.");
    private final Option<String> task = options.text("task", "name", "Give it to only this task of the group.");

    PolicyApply(Terminal terminal) {
        super(terminal, "<name> <path>", """
                Creates or updates a policy, from a file of rules or "-" for standard input. With -namespace, every workload
                in that namespace has it too, unless -job narrows that.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        // NOMAD_NAMESPACE is often just set, and must not hand a policy to a whole namespace.
        String namespace = job.get().isEmpty() ? namespaceFlag() : api().namespace();
        if (namespace.isEmpty() && !job.get().isEmpty()) throw new UsageException("-job needs -namespace");
        if (job.get().isEmpty() && !group.get().isEmpty()) throw new UsageException("-group needs -job");
        if (group.get().isEmpty() && !task.get().isEmpty()) throw new UsageException("-task needs -group");
        String name = arguments.getFirst();
        String rules = SpecFiles.read(terminal, arguments.get(1)).validText();
        var scope = namespace.isEmpty() ? null : new AclPolicy.JobAcl(namespace, job.get(), group.get(), task.get());
        Kind.POLICY.one(api(), name).put(new AclPolicy(name, description.get(), rules, scope, 0, 0));
        terminal.println("Successfully wrote " + Text.quote(name) + " ACL policy!");
        return 0;
    }
}
