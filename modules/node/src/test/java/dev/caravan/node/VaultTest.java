package dev.caravan.node;

import static dev.caravan.node.TestNode.IDLE;
import static dev.caravan.node.TestNode.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.integrations.http.Remote;
import dev.caravan.integrations.http.RemoteTls;
import dev.caravan.integrations.http.Retry;
import dev.caravan.integrations.vault.VaultSettings;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class VaultTest {
    private static final String PLUGIN = """
            #!/bin/sh
            case "$1 $2" in
              fingerprint*) echo '{"type": "secrets", "version": "0.3.0"}' ;;
              *broken) echo '{"result": {}, "error": "no such thing"}'; exit 1 ;;
              *) echo '{"result": {"key": "'"$2-$REGION-$NOMAD_JOB_ID"'"}}' ;;
            esac
            """;

    private FakeVault vault;
    private TestNode rig;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        Path plugin = Files.createDirectories(folder.resolve("common_plugins/secrets"))
                .resolve("mine");
        Files.setPosixFilePermissions(Files.writeString(plugin, PLUGIN), PosixFilePermissions.fromString("rwx------"));
        vault = new FakeVault();
        var settings = new VaultSettings(
                true,
                Remote.parse(vault.address(), false, RemoteTls.DEFAULT),
                "team",
                "jwt-nomad/",
                "",
                new Retry(2, Duration.ofMillis(10), Duration.ofMillis(50)));
        rig = new TestNode(folder, config -> config.withVault(settings));
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
        vault.close();
    }

    @Test
    void tokenAndLeaseOutlastTheAgentAndAreReplacedOnceRevoked() throws Exception {
        Allocation allocation = run(
                "echo $VAULT_TOKEN $VAULT_NAMESPACE; " + IDLE,
                "'Env': true, 'ChangeMode': 'restart'",
                template("{{ (secret `db/creds`).Data.user }}"));
        rig.awaitOutput(allocation, "token-1 team\n");
        rig.server.awaitStatus(allocation, ClientStatus.RUNNING);
        assertThat(vault.namespace).isEqualTo("team");

        rig.stop();
        Files.delete(rig.file(allocation, "t/local/out"));
        rig.start();
        rig.awaitFile(allocation, "t/local/out", "user-1");
        int renewals = vault.renewals.get();
        until(() -> vault.renewals.get() > renewals);
        assertThat(vault.logins).hasValue(1);

        vault.tokens.clear();
        until(() -> Files.readString(rig.file(allocation, "alloc/logs/t.stdout.0"))
                .matches("token-1 team\ntoken-[2-9] team\n"));
        assertThat(rig.file(allocation, "t/secrets/vault_token")).content().matches("token-[2-9]");
        until(() -> vault.leases.get() > 1);
    }

    @Test
    void aNewTokenRestartsTheTaskOnlyOnceItsNewLeaseIsInTheFile() throws Exception {
        Allocation allocation = run(
                "echo $VAULT_TOKEN $(cat local/out); " + IDLE,
                "'Env': true, 'ChangeMode': 'restart'",
                template("{{ (secret `db/creds`).Data.user }}"));
        rig.awaitOutput(allocation, "token-1 user-1\n");

        vault.leaseDelay = Duration.ofMillis(500);
        vault.tokens.clear();

        Path output = rig.file(allocation, "alloc/logs/t.stdout.0");
        until(() -> Files.readAllLines(output).size() > 1);
        assertThat(Files.readAllLines(output).get(1)).matches("token-[2-9] user-[2-9]");
    }

    @Test
    void taskWaitsOutASealedVaultAndThenHasItsSecrets() throws Exception {
        vault.sealed = true;
        Allocation allocation = run(
                "echo [$VAULT_TOKEN] ${secret.a.password} ${secret.a.port} ${secret.b.key}; " + IDLE,
                "'DisableFile': true, 'Env': false",
                "'Secrets': [{'Name': 'a', 'Provider': 'vault', 'Path': 'kv/db'},"
                        + "{'Name': 'b', 'Provider': 'mine', 'Path': 'p', 'Env': {'REGION': 'r', 'NOMAD_JOB_ID': 'x'}}],");
        rig.server.awaitReport(
                allocation,
                report -> report.taskStates().containsKey("t")
                        && TestNode.events(report).toString().contains("Vault is sealed"));

        vault.sealed = false;

        rig.awaitOutput(allocation, "[] sesame 12345678 p-r-j\n");
        assertThat(rig.file(allocation, "t/secrets/vault_token")).doesNotExist();
        until(() -> "1.20.0".equals(rig.node().profile().attributes().get("vault.version")));
        assertThat(rig.node().profile().attributes()).containsEntry("plugins.secrets.mine.version", "0.3.0");
    }

    @Test
    void refusalsFailTheTaskWithTheirCauseAndNoSecret() throws Exception {
        assertThat(failure("'Role': 'absent'", "")).contains("role could not be found");
        assertThat(failure("", template("{{ secret `kv/none` }}"))).contains("no secret exists at kv/none");
        assertThat(failure("", template("{{ (secret `kv/db`).Data.data.password | parseInt }}")))
                .contains("parseInt")
                .doesNotContain("sesame");
        assertThat(failure("", "'Secrets': [{'Name': 'b', 'Provider': 'mine', 'Path': 'broken'}],"))
                .contains("secret \"b\": the plugin said: no such thing");
    }

    @Test
    void secretInAListIsRedactedToo() throws Exception {
        assertThat(failure("", template("{{ index (secret `codes`).Data.spare 0 | parseInt }}")))
                .contains("parseInt")
                .doesNotContain("sesame");
    }

    @Test
    void taskWaitsOutAProxyThatHasNoRouteToVault() throws Exception {
        vault.unrouted = true;
        Allocation allocation = run("echo up; " + IDLE, "", "");
        rig.server.awaitReport(
                allocation,
                report -> report.taskStates().containsKey("t")
                        && TestNode.events(report).toString().contains("is not Vault's"));
        vault.unrouted = false;
        rig.awaitOutput(allocation, "up\n");
    }

    @Test
    void forbiddenSecretFailsTheTaskAlthoughItsTokenMayNotRenewItself() throws Exception {
        vault.allowsNothing = true;
        assertThat(failure("", template("{{ secret `kv/db` }}"))).contains("permission denied");
    }

    private String failure(String block, String more) throws Exception {
        return TestNode.events(rig.server.awaitStatus(run(IDLE, block, more), ClientStatus.FAILED))
                .toString();
    }

    private static String template(String text) {
        return "'Templates': [{'DestPath': 'local/out', 'ChangeMode': 'noop', 'EmbeddedTmpl': '" + text + "'}],";
    }

    private Allocation run(String script, String block, String more) throws Exception {
        String members = "'Vault': {" + block + "}, 'Identities': [{'Name': 'vault_default'}]," + more;
        Allocation allocation = TestJobs.allocation(TestJobs.job("service", "", TestJobs.task("t", script, members)));
        rig.server.assign(allocation);
        return allocation;
    }
}
