package dev.caravan.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MigrateTest {
    private static final String JOB = """
            {'ID':'%s','Name':'n','Namespace':'default','Type':'service','Status':'running','Stop':false,'Version':0,'JobModifyIndex':7,%s
             'TaskGroups':[{'Name':'g','Count':1,
               'Constraints':[{'LTarget':'${attr.plugins.secrets.nomad.version}','Operand':'is_set'},
                              {'LTarget':'${attr.nomad.version}','Operand':'semver','RTarget':'>= 1.4.0'},
                              {'LTarget':'${meta.rack}','Operand':'is_set'}],
               'Tasks':[{'Name':'t','Driver':'%s','Config':{'command':'true'}}]}]}""";

    private Shell nomad;
    private Shell caravan;

    @BeforeEach
    void furnish() throws IOException {
        nomad = new Shell(new CannedAgent());
        caravan = new Shell(new CannedAgent());
        for (String list : List.of("acl/binding-rules", "acl/policies", "acl/roles", "acl/auth-methods", "node/pools"))
            nomad.replies("GET /v1/" + list, "[]");
        nomad.replies("GET /v1/namespaces", "[{'Name':'default'}]");
        nomad.replies("GET /v1/vars", "[{'Path':'a/b'}]");
        nomad.replies("GET /v1/var/a/b", "{'Path':'a/b','Items':{'key':'hush'}}");
        nomad.replies("GET /v1/job/web", JOB.formatted("web", "", "raw_exec"));
        nomad.replies("GET /v1/job/web/submission", "{'Source':'the text','Format':'hcl2'}");
        for (Shell each : List.of(nomad, caravan)) {
            each.replies("GET /v1/namespace/default", "{'Name':'default'}");
            each.replies(
                    "GET /v1/operator/scheduler/configuration",
                    "{'SchedulerConfig':{'SchedulerAlgorithm':'binpack','PreemptionConfig':{}}}");
        }

        caravan.replies("GET /v1/acl/roles", "[]");
        caravan.replies("PUT /v1/jobs", "{}");
    }

    @AfterEach
    void nomadWasOnlyRead() throws IOException {
        assertThat(nomad.agent.requests()).allMatch(request -> request.method().equals("GET"));
        nomad.close();
        caravan.close();
    }

    private Shell.Result migrate(String... words) {
        return caravan.run(
                Stream.of(Stream.of("migrate"), Stream.of(words), Stream.of("-from=" + nomad.agent.address()))
                        .flatMap(part -> part)
                        .toArray(String[]::new));
    }

    private Shell.Result copy(String... flags) {
        nomad.replies("GET /v1/jobs", "[{'ID':'web'},{'ID':'web/dispatch-1','ParentID':'web'}]");
        caravan.replies("PUT /v1/var/a/b", "{}");
        caravan.replies("GET /v1/internal/ui/rights", "{}");
        return migrate(Stream.concat(Stream.of("copy"), Stream.of(flags)).toArray(String[]::new));
    }

    private List<String> written(String path) {
        return caravan.agent.requests().stream()
                .filter(request ->
                        request.method().equals("PUT") && request.target().startsWith(path))
                .map(CannedAgent.Request::body)
                .toList();
    }

    @Test
    void theCheckNamesEachJobsObstacles() {
        nomad.replies("GET /v1/jobs", "[{'ID':'web'},{'ID':'vm'},{'ID':'box'}]");
        nomad.replies("GET /v1/job/vm", JOB.formatted("vm", "'Novelty':{'On':true},'Unused':0,", "qemu"));
        nomad.replies("GET /v1/job/box", JOB.formatted("box", "'Multiregion':{},", "docker"));

        Shell.Result result = migrate("check");

        assertThat(result.out())
                .contains(
                        "default/web: will run as it is",
                        "default/vm: will not run",
                        "driver \"qemu\"",
                        "no field Novelty",
                        "multiregion",
                        "image",
                        "1 of 3 jobs")
                .doesNotContain("Unused");
        assertThat(result.status()).isEqualTo(2);
    }

    @Test
    void aJobArrivesStoppedWithItsSourceAndWithoutItsChildren() {
        Shell.Result result = copy();

        assertThat(written("/v1/jobs"))
                .singleElement()
                .asString()
                .contains("\"Stop\":true", "the text", "\"EnforceIndex\":true");
        assertThat(written("/v1/var/")).singleElement().asString().contains("hush");
        assertThat(result.out())
                .contains("[1/1] web: copied", "tokens are not copied", "forgotten after job_gc_threshold")
                .doesNotContain("hush");
        assertThat(result.status()).isZero();
    }

    @Test
    void onlyTheUsersOwnConstraintsComeAlong() {
        copy();
        assertThat(written("/v1/jobs"))
                .singleElement()
                .asString()
                .contains("meta.rack")
                .doesNotContain("${attr.");
    }

    @Test
    void aDryRunWritesNothing() {
        assertThat(copy("-dry-run").out()).contains("web: would be copied");
        assertThat(written("/")).isEmpty();
    }

    @Test
    void whatWasChangedOnCaravanIsKeptAndIsNeverStopped() {
        caravan.replies("GET /v1/job/web", JOB.formatted("web", "'Priority':70,", "raw_exec"));
        caravan.replies("PUT /v1/job/web/plan", "{'Diff':{'Type':'Edited'}}");
        caravan.replies("GET /v1/var/a/b", "{'Items':{'key':'newer'}}");

        assertThat(copy().out()).contains("web: kept", "a/b: kept");
        assertThat(written("/v1/jobs")).isEmpty();
        assertThat(written("/v1/var/")).isEmpty();

        assertThat(copy("-overwrite").out()).contains("web: replaced");
        assertThat(written("/v1/jobs")).singleElement().asString().contains("\"Stop\":false");
    }

    @Test
    void aJobThatIsKeptIsNotSaidToStart() {
        String edited = JOB.formatted("web", "'Priority':70,", "raw_exec")
                .replace("'Stop':false,'Version':0", "'Stop':true,'Version':1");
        caravan.replies("GET /v1/job/web", edited);
        caravan.replies("GET /v1/job/web/versions", "{'Versions':[" + edited + "]}");
        caravan.replies("PUT /v1/job/web/plan", "{'Diff':{'Type':'Edited'}}");

        assertThat(copy("-start").out()).contains("web: kept", "to run only if it is replaced");
        assertThat(written("/v1/jobs")).isEmpty();
    }

    @Test
    void aConflictOverAVariableShowsNoSecret() {
        caravan.agent.reply("PUT /v1/var/a/b", 409, "{\"Items\":{\"key\":\"hush\"}}");

        Shell.Result result = copy();

        assertThat(result.out()).contains("a/b: failed", "web: copied").doesNotContain("hush");
        assertThat(result.status()).isEqualTo(2);
    }

    @Test
    void eachClusterGetsOnlyItsOwnToken() {
        caravan.environment.putAll(Map.of("NOMAD_TOKEN", "old", "CARAVAN_TOKEN", "new"));
        copy();
        assertThat(nomad.agent.requests())
                .isNotEmpty()
                .allMatch(request -> "old".equals(request.headers().get("X-Nomad-Token")));
        assertThat(caravan.agent.requests())
                .allMatch(request -> "new".equals(request.headers().get("X-Nomad-Token")));
    }

    @Test
    void nomadsTokenIsKeptFromATargetThatNeedsNone() {
        caravan.environment.put("NOMAD_TOKEN", "old");
        assertThat(copy().status()).isZero();
        assertThat(caravan.agent.requests())
                .noneMatch(request -> request.headers().containsKey("X-Nomad-Token"));
    }

    @Test
    void nomadsTokenServesACaravanWithAclsOnceItIsKnownToBeOne() {
        caravan.environment.put("NOMAD_TOKEN", "old");
        caravan.replies("GET /v1/internal/ui/rights", "{'AclsEnabled':true}");
        assertThat(copy().err()).contains("given Nomad's token");
        assertThat(caravan.agent.requests().getFirst().headers()).doesNotContainKey("X-Nomad-Token");
        assertThat(caravan.lastRequest().headers()).containsEntry("X-Nomad-Token", "old");
    }

    @Test
    void anAddressThatStillNamesNomadIsRefused() {
        Shell.Result result = copy("-address=" + nomad.agent.address());
        assertThat(result.err()).contains("is not Caravan");
        assertThat(result.status()).isEqualTo(1);
    }
}
