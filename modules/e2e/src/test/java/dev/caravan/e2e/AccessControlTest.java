package dev.caravan.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.acl.AclToken;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class AccessControlTest extends OnAMachine {
    private static final String ACL = """
            region = "%s"
            server { authoritative_region = "east" }
            acl {
              enabled           = true
              token_ttl         = "200ms"
              replication_token = "%s"
            }
            """;

    private static int status(RunningAgent agent, String path, String token) throws IOException {
        var connection =
                (HttpURLConnection) URI.create(agent.address() + path).toURL().openConnection();
        connection.setRequestProperty("Authorization", "Bearer " + token);
        try {
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }

    @Test
    void aGlobalTokenReachesAnotherRegionAndItsClientAndSoDoesItsDeletion() throws Exception {
        String root = UUID.randomUUID().toString();
        String asRoot = "-token=" + root;
        RunningAgent east = machine.agent("east", ACL.formatted("east", "") + RunningAgent.SERVER)
                .start();
        RunningAgent west = machine.agent("west", ACL.formatted("west", root) + RunningAgent.SERVER)
                .start();
        RunningAgent client = machine.agent(
                        "client",
                        ACL.formatted("west", "")
                                + RunningAgent.client("servers = [\"127.0.0.1:" + west.rpcPort + "\"]"))
                .start();
        Machine.until(
                "a leader", () -> !east.get("/v1/status/leader", String.class).isEmpty());
        assertThat(east.ok(
                        "acl",
                        "bootstrap",
                        machine.write("secret", root + "\r\n").toString()))
                .contains("Secret ID    = " + root);
        Machine.until(
                "the join",
                () -> east.cli("server", "join", asRoot, "127.0.0.1:" + west.gossipPort)
                                .status()
                        == 0);
        Machine.until("the first token to reach west", () -> status(west, "/v1/acl/tokens", root) == 200);

        west.ok(
                "acl",
                "policy",
                "apply",
                asRoot,
                "nodes",
                machine.write("nodes.hcl", "node { policy = \"read\" }").toString());
        AclToken token = JsonCodec.read(
                AclToken.class, west.ok("acl", "token", "create", asRoot, "-global", "-policy=nodes", "-json"));

        assertThat(status(east, "/v1/nodes", token.secretId())).isEqualTo(200);
        Machine.until("the client to let it in", () -> status(client, "/v1/client/stats", token.secretId()) == 200);
        assertThat(status(client, "/v1/agent/self", token.secretId())).isEqualTo(403);
        assertThat(status(client, "/v1/client/stats", "")).isEqualTo(403);

        east.ok("acl", "token", "delete", asRoot, token.accessorId());
        Machine.until("the client to refuse it", () -> status(client, "/v1/client/stats", token.secretId()) == 403);
        assertThat(east.log() + west.log() + client.log()).doesNotContain(root, token.secretId());
    }
}
