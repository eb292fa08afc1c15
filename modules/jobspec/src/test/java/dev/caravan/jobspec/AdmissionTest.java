package dev.caravan.jobspec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.admission.Admission;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Port;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.UpdateStrategy;
import dev.caravan.model.job.connect.Expose;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
    private static final String MESH = "network { mode = \"bridge\" }; service { name = \"api\"; port = 80; "
            + "connect { sidecar_service {} }; "
            + "check { type = \"http\"; path = \"/up\"; expose = true; interval = \"5s\"; timeout = \"1s\" } }";

    @ParameterizedTest
    @CsvSource({
        "service,2,true,true,true",
        "batch,3,false,false,true",
        "system,2,true,false,false",
        "sysbatch,3,false,false,false"
    })
    void aBareJobGetsThePoliciesOfItsType(
            String type, int restarts, boolean update, boolean migrate, boolean reschedule) {
        Job job = Jobs.admitted("job", "type = \"" + type + "\"");
        TaskGroup group = job.taskGroups().getFirst();

        assertThat(Jobs.problems(job).errorText() + Jobs.problems(job).warningText())
                .isEmpty();
        assertThat(group.tasks().getFirst().restartPolicy().attempts()).isEqualTo(restarts);
        assertThat(List.of(group.update() != null, group.migrate() != null, group.reschedulePolicy() != null))
                .containsExactly(update, migrate, reschedule);
    }

    @Test
    void aGroupInheritsFieldByFieldAndZeroIsAValue() {
        String hcl = Jobs.with("group", "update { canary = 0 }")
                .replace("job \"j\" {", "job \"j\" {\nupdate {\ncanary = 1\nmin_healthy_time = \"3s\"\n}");
        UpdateStrategy update =
                Admission.admit(Jobs.parse(hcl).job()).taskGroups().getFirst().update();

        assertThat(update.canary()).isZero();
        assertThat(update.minHealthyTime()).hasSeconds(3);
        assertThat(update.healthyDeadline()).hasMinutes(5);
    }

    @Test
    void aGroupAddedToAStoredJobGetsUsableDefaults() {
        Job stored = Jobs.admitted("job", "update { max_parallel = 2 }");
        Job edited = Admission.admit(
                stored.withTaskGroups(Jobs.parse(Jobs.with("job", "")).job().taskGroups()));
        assertThat(edited).isEqualTo(stored);
    }

    @Test
    void aConnectServiceGetsItsProxyItsPortsAndItsExposedCheck() {
        Job job = Jobs.admitted("group", MESH);
        TaskGroup group = job.taskGroups().getFirst();
        String checkPort = group.services().getFirst().checks().getFirst().portLabel();

        assertThat(Jobs.problems(job).errors()).isEmpty();
        assertThat(group.tasks()).extracting(Task::name).containsExactly("t", "connect-proxy-api");
        assertThat(group.ports()).extracting(Port::label).containsExactly("connect-proxy-api", checkPort);
        assertThat(group.services()
                        .getFirst()
                        .sidecarProxy()
                        .orElseThrow()
                        .expose()
                        .paths())
                .containsExactly(new Expose.ExposedPath("/up", "", 80, checkPort));
    }

    @Test
    void aGatewayThatIsGivenAPortKeepsItsIdentityWhenAdmittedAgain() {
        Job job = Jobs.admitted(
                "group",
                "network { mode = \"bridge\" }; service { name = \"out\"; identity { aud = [\"consul.io\"] }; "
                        + "connect { gateway { terminating { service { name = \"db\" } } } } }");
        assertThat(job.taskGroups().getFirst().services().getFirst().identity()).isNotNull();
        assertThat(Admission.admit(job)).isEqualTo(job);
    }

    @Test
    void theOlderSpellingOfExposeIsRead() {
        Job job = Jobs.admitted("group", MESH);
        String older = JsonCodec.writeString(job)
                .replace("\"Expose\":{\"Paths\"", "\"Expose\":null,\"ExposeConfig\":{\"Path\"");
        assertThat(older).contains("ExposeConfig");
        assertThat(JsonCodec.read(Job.class, older)).isEqualTo(job);
    }

    @Test
    void aConstraintOfTheUsersReplacesTheImpliedOne() {
        Job job = Jobs.admitted(
                "group", "service {}; constraint { attribute = attr.consul.version; semver = \">= 1.7\" }");
        assertThat(job.taskGroups().getFirst().constraints())
                .extracting(Constraint::rTarget)
                .containsExactly(">= 1.7");
    }
}
