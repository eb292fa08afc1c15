package dev.caravan.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.agent.config.ConfigException;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.model.Bytes;
import dev.caravan.model.Release;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.codec.JsonCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An agent with ACLs in this process, asked through its router. */
final class SecuredAgent implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    record Answer(int status, String body) {}

    final Agent agent;
    final String root;

    SecuredAgent(Path folder, boolean withNode, String... moreSettings) throws IOException, ConfigException {
        String settings = """
                data_dir  = "%s"
                bind_addr = "127.0.0.1"
                advertise { http = "127.0.0.1"  rpc = "127.0.0.1"  serf = "127.0.0.1" }
                ports { http = %d  rpc = %d  serf = %d }
                acl { enabled = true  token_min_expiration_ttl = "1ms" }
                server { enabled = true  bootstrap_expect = 1 }
                client { options = { "driver.allowlist" = "raw_exec" }  cpu_total_compute = 4000 }
                """.formatted(folder.resolve("data"), freePort(), freePort(), freePort());
        String config =
                "-config=" + Files.writeString(folder.resolve("agent.hcl"), settings + String.join("\n", moreSettings));
        agent = Agent.start(
                AgentConfig.fromArguments(withNode ? List.of("-dev", config) : List.of(config), Release.NOMAD_VERSION));
        until(
                "a leader",
                () -> call("GET", "/v1/status/leader", "", null).body().contains(":"));
        root = JsonCodec.read(
                        AclToken.class,
                        call("PUT", "/v1/acl/bootstrap", "", null).body())
                .secretId();
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    static void until(String what, BooleanSupplier holds) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!holds.getAsBoolean()) {
            assertThat(Instant.now()).as("waiting for " + what).isBefore(deadline);
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
    }

    static String job(String id, String namespace, String inGroup) {
        return """
                job "%s" {
                  namespace = "%s"
                  group "g" {
                    scaling { max = 5 }
                    %s
                    task "t" {
                      driver = "raw_exec"
                      config { command = "/bin/true" }
                    }
                  }
                }
                """.formatted(id, namespace, inGroup);
    }

    /** The body with which a job is registered. */
    Map<String, Object> submission(String hcl) {
        return Map.of("Job", put("/v1/jobs/parse", Map.of("JobHCL", hcl, "Canonicalize", true), Object.class));
    }

    Reply open(String method, String target, String token, Object body) throws InterruptedException {
        String[] parts = target.substring(1).split("\\?", 2);
        Map<String, List<String>> query = parts.length == 1
                ? Map.of()
                : Stream.of(parts[1].split("&", -1))
                        .map(pair -> pair.split("=", 2))
                        .collect(Collectors.groupingBy(
                                pair -> pair[0], Collectors.mapping(pair -> pair[1], Collectors.toList())));
        Bytes content = body == null ? Bytes.EMPTY : Bytes.copyOf(JsonCodec.write(body));
        return agent.api()
                .handle(new Request(method, List.of(parts[0].split("/", -1)), query, Map.of(), content, Map.of())
                        .withToken(token));
    }

    /** A stream's body is left unread. */
    Answer call(String method, String target, String token, Object body) {
        try {
            Reply reply = open(method, target, token, body);
            var out = new ByteArrayOutputStream();
            if (!reply.live()) reply.body().writeTo(out);
            return new Answer(reply.status(), out.toString(UTF_8));
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(method + " " + target, e);
        }
    }

    /** The body of a request by the first token, which must succeed. */
    String manage(String method, String target, Object body) {
        Answer answer = call(method, target, root, body);
        assertThat(answer.status())
                .as("%s %s: %s", method, target, answer.body())
                .isEqualTo(200);
        return answer.body();
    }

    <T> T put(String target, Object body, Class<T> type) {
        return JsonCodec.read(type, manage("PUT", target, body));
    }

    String policy(String name, String rules) {
        manage("PUT", "/v1/acl/policy/" + name, new AclPolicy(name, "", rules, null, 0, 0));
        return name;
    }

    AclToken token(String rules) {
        return put(
                "/v1/acl/token",
                AclToken.named("", AclToken.CLIENT)
                        .withPolicies(List.of(policy(UUID.randomUUID().toString(), rules))),
                AclToken.class);
    }

    AclToken expiredToken() {
        AclToken token = put(
                "/v1/acl/token",
                AclToken.named("", AclToken.MANAGEMENT).withExpirationTtl(Duration.ofMillis(1)),
                AclToken.class);
        until("the token's end", () -> token.hasExpired(Instant.now()));
        return token;
    }

    @Override
    public void close() {
        agent.close();
    }
}
