package dev.caravan.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Id;
import dev.caravan.model.acl.Claims;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AclTest {
    private static final List<String> NAMES = List.of("*", "prod-*", "*-db", "prod-db", "p*d*");
    private static final List<String> LEVELS = List.of("read", "write", "scale", "deny");

    private static Acl acl(String... policies) {
        return Acl.of(
                Stream.of(policies).map(rules -> Policy.parse("test", rules)).toList());
    }

    private static String namespace(String name, String level) {
        return "namespace \"%s\" { policy = \"%s\" }\n".formatted(name, level);
    }

    @Test
    void onlyTheClosestNamespaceRuleApplies() {
        Acl acl = acl(
                namespace("*", "write") + namespace("prod-*", "read"),
                namespace("prod-db*", "deny") + namespace("prod-db-eu", "write"));

        assertThat(Stream.of("staging", "prod-api", "prod-db", "prod-db-eu")
                        .filter(name -> acl.allows(name, Capability.SUBMIT_JOB)))
                .containsExactly("staging", "prod-db-eu");
        assertThat(acl.allows("prod-api", Capability.READ_JOB)).isTrue();
        assertThat(acl.seesNamespace("prod-db")).isFalse();
    }

    @Test
    void rulesOfOneNameMergeAndADenialWins() {
        String logs = "namespace \"a\" { capabilities = [\"read-logs\"] }";

        assertThat(acl(namespace("a", "read"), logs).allows("a", Capability.READ_LOGS))
                .isTrue();
        assertThat(acl(namespace("a", "deny"), logs).allowsInSomeNamespace(Capability.READ_LOGS))
                .isFalse();
        assertThat(acl("node { policy = \"write\" }", "node { policy = \"deny\" }")
                        .allows(ClusterRight.NODE_READ))
                .isFalse();
    }

    @Property(tries = 200, seed = "8")
    void theOrderOfPoliciesDoesNotMatter(@ForAll @Size(max = 6) List<@IntRange(max = 19) Integer> picks) {
        List<String> rules = picks.stream()
                .map(pick -> namespace(NAMES.get(pick % 5), LEVELS.get(pick / 5)))
                .toList();
        Acl forwards = acl(rules.toArray(String[]::new));
        Acl backwards = acl(String.join("", rules.reversed()));

        for (String name : List.of("prod-db", "prod-api", "test-db", "pd", "other")) {
            for (Capability capability : Capability.values())
                assertThat(forwards.allows(name, capability)).isEqualTo(backwards.allows(name, capability));
        }
    }

    @Test
    void writingANamespaceGivesNoWayOntoItsNodes() {
        Acl acl = acl(namespace("a", "write"));

        assertThat(acl.allows("a", Capability.ALLOC_EXEC)).isTrue();
        assertThat(acl.allows("a", Capability.ALLOC_NODE_EXEC)).isFalse();
        assertThat(acl.allows("a", Capability.HOST_VOLUME_REGISTER)).isFalse();
        assertThat(acl.allowsMount("data", true)).isFalse();
        assertThat(acl.allowsSomeVariable("a")).isFalse();
    }

    @Test
    void anOperatorCapabilityStandsAlone() {
        Acl backup = acl("operator { capabilities = [\"snapshot-save\"] }");

        assertThat(Stream.of(ClusterRight.values()).filter(backup::allows)).containsExactly(ClusterRight.SNAPSHOT_SAVE);
        assertThat(Stream.of(ClusterRight.values()).filter(acl("operator { policy = \"read\" }")::allows))
                .containsExactly(ClusterRight.OPERATOR_READ, ClusterRight.LICENSE_READ, ClusterRight.KEYRING_READ);
    }

    @Test
    void aGlobInANamespaceCannotMatchIntoAPath() {
        Acl acl = acl("namespace \"team-*\" { variables { path \"shared\" { capabilities = [\"read\"] } } }");

        assertThat(acl.allowsVariable("team-a", "shared", VariableRight.LIST)).isTrue();
        assertThat(acl.allowsVariable("team-a", "private/shared", VariableRight.READ))
                .isFalse();
        assertThat(acl.allowsVariable("team-a", "shared", VariableRight.WRITE)).isFalse();
    }

    @Test
    void aWorkloadReadsItsOwnVariablesAndItsJobsNameIsNoGlob() {
        Acl acl = Acl.ofWorkload(new Claims.OfWorkload("default", "w*", "g", "t", new Id(1, 1)), List.of());

        assertThat(Stream.of(
                                "nomad/jobs",
                                "nomad/jobs/w*",
                                "nomad/jobs/w*/g/t",
                                "nomad/jobs/web",
                                "nomad/jobs/w*/g/u",
                                "nomad")
                        .filter(path -> acl.allowsVariable("default", path, VariableRight.READ)))
                .containsExactly("nomad/jobs", "nomad/jobs/w*", "nomad/jobs/w*/g/t");
        assertThat(acl.allowsVariable("other", "nomad/jobs", VariableRight.READ))
                .isFalse();
        assertThat(acl.allowsVariable("default", "nomad/jobs", VariableRight.WRITE))
                .isFalse();
    }

    @Test
    void jsonAndAFileFromWindowsReadAsTheSamePolicy() {
        assertThat(Policy.parse(
                        "json", "{\"namespace\": {\"a\": {\"policy\": \"read\"}}, \"node\": {\"policy\": \"write\"}}"))
                .isEqualTo(Policy.parse(
                        "hcl", "\uFEFFnamespace \"a\" {\r\n policy = \"read\"\r\n}\r\nnode { policy = \"write\" }"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodes { policy = "read" }                              | Did you mean "node"?
            namespace "a" { capabilities = ["read-log"] }          | Did you mean "read-logs"?
            namespace "a b" { policy = "read" }                    | Invalid namespace name
            namespace { policy = "read" }                          | needs a name
            node { policy = "list" }                               | not a node policy
            node { policy = "deny" } node { policy = "write" }     | only one node block
            agent { }                                              | needs a policy
            namespace "a" { variables { } }                        | at least one path
            namespace "a" { variables { path "/a" { } } }          | begin with a slash
            """)
    void aMistakeIsNamedWithItsPlace(String rules, String complaint) {
        assertThatThrownBy(() -> Policy.parse("mine", rules))
                .hasMessageContaining("mine:1:")
                .hasMessageContaining(complaint);
    }
}
