package dev.caravan.node.allocation;

import dev.caravan.model.admission.VaultIdentities;
import dev.caravan.model.job.Vault;
import dev.caravan.node.lifecycle.TaskEvents;
import dev.caravan.node.lifecycle.TaskInput;
import dev.caravan.node.vault.HeldToken;
import dev.caravan.node.vault.TaskToken;
import dev.caravan.node.vault.TaskVault;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Ties a task's Vault token to its allocation: the identity comes from there, and events and the token go there. */
record VaultHolder(String task, AllocationRunner owner, ChangeModes changeModes) implements TaskToken.Holder {
    /** Null for a task with no {@code vault} block. */
    @Nullable
    TaskVault open(Facilities facilities) {
        Vault block = owner.allocation().group().task(task).orElseThrow().vault();
        if (block == null) return null;
        String namespace =
                block.namespace().isEmpty() ? owner.allocation().job().vaultNamespace() : block.namespace();
        var token = new TaskToken(
                facilities.vault(),
                block.withNamespace(namespace),
                facilities.folderOf(owner.id()),
                task,
                owner.notebook().vaultToken(task).orElse(null),
                this);
        return new TaskVault(token, facilities.vault().settings().retry());
    }

    @Override
    public String identity(String name) throws IOException, InterruptedException {
        if (VaultIdentities.isLackingIn(owner.allocation().group().task(task).orElseThrow()))
            throw new IOException("the task has no identity named " + name
                    + ", and the servers had no vault.default_identity when the job was registered");
        return owner.wallet().ofTask(task, name).jwt();
    }

    @Override
    public void store(HeldToken token) {
        owner.post(() -> owner.notebook().note(new Journal.Entry.LoggedInToVault(task, token)));
    }

    @Override
    public void waiting(String reason) {
        owner.post(task, new TaskInput.Note(TaskEvents.waiting("Vault", "Waiting for a Vault token: " + reason)));
    }

    @Override
    public void replaced(Vault block) {
        changeModes.replaced(block);
    }
}
