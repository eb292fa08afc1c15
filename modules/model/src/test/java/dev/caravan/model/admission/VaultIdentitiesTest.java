package dev.caravan.model.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Job;
import dev.caravan.model.schema.Defaults;
import dev.caravan.model.validation.Problems;
import dev.caravan.model.validation.VaultRules;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class VaultIdentitiesTest {
    private static final VaultIdentities.Settings SETTINGS = new VaultIdentities.Settings(
            true,
            Defaults.empty(Identity.class).withAudience(List.of("vault.io")).withTtl(Duration.ofHours(1)));

    private static final Job JOB = Admission.admit(JsonCodec.read(Job.class, """
            {"ID": "j", "TaskGroups": [{"Name": "g", "Tasks": [
              {"Name": "plain"},
              {"Name": "implicit", "Vault": {}},
              {"Name": "own", "Vault": {}, "Identities": [{"Name": "vault_default", "Audience": ["mine"]}]}]}]}
            """));

    @Test
    void onlyATaskThatLacksOneGetsTheIdentityAndOnlyOnce() {
        Job job = VaultIdentities.addTo(JOB, SETTINGS);

        assertThat(job.taskGroups().getFirst().tasks())
                .map(task -> task.identities().stream()
                        .flatMap(identity -> identity.audience().stream())
                        .toList())
                .containsExactly(List.of(), List.of("vault.io"), List.of("mine"));
        assertThat(VaultIdentities.addTo(Admission.admit(job), SETTINGS)).isEqualTo(job);
    }

    @Test
    void serversSayWhatTheyLack() {
        var disabled = new Problems();
        VaultRules.check(JOB, VaultIdentities.Settings.OFF, disabled);
        assertThat(disabled.errorText()).contains("Vault \"default\" not enabled");

        var enabled = new Problems();
        VaultRules.check(JOB, new VaultIdentities.Settings(true, null), enabled);
        assertThat(enabled.hasErrors()).isFalse();
        assertThat(enabled.warningText()).contains("\"implicit\" cannot log in").doesNotContain("\"own\"");
    }
}
