package dev.caravan.model.admission;

import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.Vault;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each task with a {@code vault} block the identity to log in with, as the servers' configuration has it. */
public final class VaultIdentities {
    /**
     * A server's {@code vault} block.
     *
     * @param identity for tasks that name none of their own
     */
    public record Settings(boolean enabled, @Nullable Identity identity) {
        public static final Settings OFF = new Settings(false, null);
    }

    private VaultIdentities() {}

    /** Takes an admitted job. Doing it twice changes nothing. */
    public static Job addTo(Job job, Settings settings) {
        Identity identity = settings.identity();
        if (identity == null) return job;
        return job.withTaskGroups(job.taskGroups().stream()
                .map(group -> group.withTasks(group.tasks().stream()
                        .map(task -> addTo(task, identity))
                        .toList()))
                .toList());
    }

    /** Whether the task has a {@code vault} block, and nothing to log in with. */
    public static boolean isLackingIn(Task task) {
        Vault vault = task.vault();
        return vault != null
                && task.identities().stream().noneMatch(own -> own.name().equals(vault.identityName()));
    }

    private static Task addTo(Task task, Identity identity) {
        Vault vault = task.vault();
        if (vault == null || !isLackingIn(task)) return task;
        return task.withIdentities(
                Stream.concat(task.identities().stream(), Stream.of(identity.withName(vault.identityName())))
                        .toList());
    }
}
