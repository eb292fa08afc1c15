package dev.caravan.model.validation;

import dev.caravan.model.admission.VaultIdentities;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.Vault;

/** What a job may ask of Vault, which only the servers know. */
public final class VaultRules {
    private VaultRules() {}

    public static void check(Job job, VaultIdentities.Settings settings, Problems problems) {
        job.taskGroups().stream()
                .flatMap(group -> group.tasks().stream())
                .forEach(task -> check(task, settings, problems));
    }

    private static void check(Task task, VaultIdentities.Settings settings, Problems problems) {
        Vault vault = task.vault();
        if (vault == null) {
            task.identities().stream()
                    .filter(identity -> identity.name().startsWith(Vault.IDENTITY_PREFIX))
                    .forEach(identity -> problems.warn(
                            "",
                            "task \"%s\" has an identity called %s but no vault block"
                                    .formatted(task.name(), identity.name())));
        } else if (!settings.enabled() || !vault.cluster().equals(Vault.DEFAULT_CLUSTER)) {
            String advice = settings.enabled()
                    ? "there is only the cluster \"default\""
                    : "set enabled = true in the servers' vault block";
            problems.error("", "Vault \"%s\" not enabled but used in the job: %s".formatted(vault.cluster(), advice));
        } else if (VaultIdentities.isLackingIn(task)) {
            problems.warn(
                    "",
                    "task \"%s\" cannot log in to Vault: it has no identity named %s, and the servers have no vault.default_identity"
                            .formatted(task.name(), vault.identityName()));
        }
    }
}
