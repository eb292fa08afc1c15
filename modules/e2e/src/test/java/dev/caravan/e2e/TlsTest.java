package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TlsTest extends OnAMachine {
    private static final String TLS = """
            limits { https_handshake_timeout = "0s"  rpc_handshake_timeout = "0s" }
            tls {
              http                   = true
              rpc                    = true
              verify_server_hostname = true
              verify_https_client    = true
              ca_file                = "nomad-agent-ca.pem"
              cert_file              = "global-%1$s-nomad.pem"
              key_file               = "global-%1$s-nomad-key.pem"
            }
            """;

    @Test
    void taskOnAnIntroducedNodeReadsItsVariableOverItsSocket() throws Exception {
        ok(Map.of(), "tls", "ca", "create");
        for (String role : List.of("-server", "-client")) ok(Map.of(), "tls", "cert", "create", role);
        String strict = "server { client_introduction { enforcement = \"strict\" } }\n";
        RunningAgent server = machine.agent("server", RunningAgent.SERVER + strict + TLS.formatted("server"))
                .start();
        Map<String, String> stranger = Map.of(
                "CARAVAN_ADDR", server.address().replace("http:", "https:"), "CARAVAN_CACERT", "nomad-agent-ca.pem");
        Map<String, String> user = new HashMap<>(stranger);
        user.putAll(Map.of(
                "CARAVAN_CLIENT_CERT", "global-client-nomad.pem", "CARAVAN_CLIENT_KEY", "global-client-nomad-key.pem"));
        Machine.until(
                "a leader",
                () -> server.log().contains("leadership acquired")
                        && server.log().contains("agent started"));

        String token = ok(user, "node", "intro", "create", "-t", "{{.JWT}}").strip();
        String settings = "servers = [\"127.0.0.1:%d\"]\nintro_token = \"%s\"".formatted(server.rpcPort, token);
        RunningAgent client = machine.agent("client", RunningAgent.client(settings) + TLS.formatted("client"))
                .start();
        assertThat(machine.cli(stranger, "node", "status").status()).isEqualTo(1);
        ok(user, "var", "put", "nomad/jobs/web", "greeting=hello");
        Path told = machine.folder.resolve("told");
        String script = "echo $NOMAD_UNIX_ADDR $NOMAD_TOKEN > " + told + "; exec sleep 600";
        machine.write("web.hcl", Machine.job("web", "service", script, "", "identity { env = true }"));
        ok(user, "job", "run", "-detach", "web.hcl");

        String[] task = Machine.until("the task", () -> Files.readString(told), text -> text.endsWith("\n"))
                .strip()
                .split(" ", -1);
        assertThat(ok(
                        Map.of("NOMAD_ADDR", task[0], "NOMAD_TOKEN", task[1]),
                        "var",
                        "get",
                        "-item=greeting",
                        "nomad/jobs/web"))
                .isEqualTo("hello");
        assertThat(machine.cli(Map.of("NOMAD_ADDR", task[0]), "node", "status").err())
                .contains("401");
        assertThat(machine.cli(Map.of("NOMAD_ADDR", task[0], "NOMAD_TOKEN", token), "node", "status")
                        .err())
                .contains("403");

        Path config = machine.folder.resolve("client.hcl");
        String[] nodeStatus = {"node", "status", "-t", "{{range .}}{{.ID}}{{end}}"};
        String[] readNode = {
            "operator", "api", "/v1/node/" + ok(user, nodeStatus).strip()
        };
        assertThat(ok(user, readNode)).contains("\"TLSEnabled\":true");
        Files.writeString(config, Files.readString(config).replaceFirst("http += true", "http = false"));
        client.hangUp();
        Machine.until("the node's change", () -> ok(user, readNode).contains("\"TLSEnabled\":false"));
    }

    private String ok(Map<String, String> environment, String... words) throws Exception {
        Machine.Output output = machine.cli(environment, words);
        assertThat(output.status()).as("%s: %s", List.of(words), output).isZero();
        return output.out();
    }
}
