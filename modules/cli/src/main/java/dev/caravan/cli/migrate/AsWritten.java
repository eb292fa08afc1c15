package dev.caravan.cli.migrate;

import dev.caravan.model.admission.Admission;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import java.util.List;
import java.util.Set;

/**
 * Takes off a job the constraints that Nomad's servers added. Caravan's add their own, and some of Nomad's ask for
 * attributes that no node has here.
 */
final class AsWritten {
    private static final Set<Constraint> NOMADS_OWN = Set.of(
            new Constraint("${attr.nomad.version}", ">= 1.4.0", "semver"),
            new Constraint("${attr.nomad.version}", ">= 1.7.0-a", "semver"),
            new Constraint("${attr.nomad.version}", ">= 1.8.0-dev", "semver"),
            new Constraint("${attr.consul.grpc}", "0", ">"));

    private AsWritten() {}

    static Job of(Job stored) {
        return stored.withTaskGroups(
                stored.taskGroups().stream().map(group -> of(stored, group)).toList());
    }

    private static TaskGroup of(Job job, TaskGroup group) {
        List<Constraint> implied = Admission.admit(job.withTaskGroups(List.of(group.withConstraints(List.of()))))
                .taskGroups()
                .getFirst()
                .constraints();
        return group.withConstraints(group.constraints().stream()
                .filter(each -> !implied.contains(each) && !NOMADS_OWN.contains(each) && !asksForSecretsPlugin(each))
                .toList());
    }

    /** Nomad asks this of every group, and also for the providers that are built in. */
    private static boolean asksForSecretsPlugin(Constraint constraint) {
        return constraint.lTarget().startsWith("${attr.plugins.secrets.")
                && constraint.operand().equals("is_set");
    }
}
