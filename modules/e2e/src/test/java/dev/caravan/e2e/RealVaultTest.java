package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.caravan.model.alloc.ClientStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Needs the program {@code vault}, on the PATH or named by {@code VAULT_BINARY}. */
class RealVaultTest extends OnAMachine {
    private static final String READS_A_SECRET = """
            vault {}
            template {
              destination = "local/out"
              data        = "{{ with secret \\"secret/default/app/db\\" }}{{ .Data.data.password }}{{ end }}"
            }
            """;

    @Test
    void setupLetsATaskReadItsOwnSecret() throws Exception {
        Optional<Path> program = program();
        assumeTrue(program.isPresent(), "Vault is not installed");
        String listener = "127.0.0.1:" + machine.freePort();
        Map<String, String> variables = Map.of("VAULT_ADDR", "http://" + listener, "VAULT_TOKEN", "root");
        Process vault = vault(
                program.get(),
                Map.of(),
                "server",
                "-dev",
                "-dev-no-store-token",
                "-dev-root-token-id=root",
                "-dev-listen-address=" + listener);
        try {
            RunningAgent agent = machine.dev("-dev-vault", "-vault-address=http://" + listener);
            Machine.until(
                    "Vault stores a secret",
                    () -> vault(program.get(), variables, "kv", "put", "secret/default/app/db", "password=sesame")
                                    .waitFor()
                            == 0);
            Machine.Output setup = machine.cli(
                    variables, "setup", "vault", "-y", "-jwks-url=" + agent.address() + "/.well-known/jwks.json");
            assertThat(setup.status()).as(setup.err()).isZero();

            agent.run(Machine.job("app", "batch", "grep -qx sesame local/out", "", READS_A_SECRET));

            agent.allocations("app", 1, ClientStatus.COMPLETE);
            assertThat(agent.ok("setup", "vault", "-check")).contains("ready");
            assertThat(machine.cli(variables, "setup", "vault", "-destroy", "-y")
                            .out())
                    .contains("Deleted JWT auth method");
        } finally {
            vault.destroyForcibly().waitFor();
        }
    }

    private static Process vault(Path program, Map<String, String> variables, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                        .toList())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(variables);
        return builder.start();
    }

    private static Optional<Path> program() {
        Stream<Path> onPath = Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1))
                .map(folder -> Path.of(folder, "vault"));
        return Stream.concat(Stream.ofNullable(System.getenv("VAULT_BINARY")).map(Path::of), onPath)
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
