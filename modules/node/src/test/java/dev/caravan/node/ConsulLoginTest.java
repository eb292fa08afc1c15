package dev.caravan.node;

import static dev.caravan.node.TestJobs.allocation;
import static dev.caravan.node.TestJobs.job;
import static dev.caravan.node.TestJobs.task;
import static dev.caravan.node.TestNode.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.caravan.integrations.consul.ConsulConfig;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.admission.ConsulIdentities;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.Document;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Job;
import dev.caravan.model.schema.Defaults;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** On a fake, since JWT logins and namespaces need a newer or a licensed Consul. */
@Timeout(120)
class ConsulLoginTest {
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private volatile boolean trusting;
    private volatile boolean failedOneLogout;

    @Test
    void servicesAndTasksActWithTokensOfTheirOwn(@TempDir Path folder) throws Exception {
        HttpServer consul = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        consul.createContext("/", this::answer);
        consul.start();
        var identity = Defaults.empty(Identity.class)
                .withAudience(List.of("consul.io"))
                .withTtl(Duration.ZERO);
        var defaults = new ConsulIdentities(identity, identity);
        Job job = defaults.addTo(job(
                "service",
                "'Consul': {'Namespace': 'team'}, 'Services': [{'Name': 'web'}],",
                task(
                        "t",
                        "echo $CONSUL_TOKEN $(cat secrets/consul_token) $CONSUL_NAMESPACE $(cat local/out); "
                                + TestNode.IDLE,
                        "'Templates': [{'DestPath': 'local/out', 'EmbeddedTmpl': '{{ keyOrDefault `k` `none` }}'}],")));
        assertThat(defaults.addTo(Admission.admit(job))).isEqualTo(job);

        try (var rig = new TestNode(
                folder,
                config -> config.withConsul(
                        ConsulConfig.at("127.0.0.1:" + consul.getAddress().getPort())))) {
            Allocation web = rig.server.assign(allocation(job));
            rig.server.awaitReport(
                    web, report -> TestNode.events(report).toString().contains("status 403: no such method"));
            trusting = true;
            rig.awaitOutput(web, "for-jwt-2 for-jwt-2 team none\n");
            until(() -> heard.contains("/v1/agent/service/register team for-jwt-1"));
            assertThat(heard).contains("/v1/acl/login team -", "/v1/kv/k team for-jwt-2");

            rig.stop();
            heard.clear();
            rig.start();
            until(() -> heard.contains("/v1/agent/service/register team for-jwt-1"));
            rig.server.stop(web);
            until(() -> heard.containsAll(List.of("/v1/acl/logout - for-jwt-1", "/v1/acl/logout - for-jwt-2")));
            assertThat(heard)
                    .noneMatch(line -> line.contains("/login"))
                    .containsSubsequence(
                            "/v1/agent/service/deregister/_nomad-task-" + web.id() + "-group-g-web- team for-jwt-1",
                            "/v1/acl/logout - for-jwt-1");
        } finally {
            consul.stop(0);
        }
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (path.endsWith("/logout") && !failedOneLogout) {
            failedOneLogout = true;
            exchange.sendResponseHeaders(500, -1);
            exchange.close();
            return;
        }
        String namespace = String.valueOf(exchange.getRequestURI().getQuery()).contains("ns=team") ? "team" : "-";
        heard.add(path + " " + namespace + " "
                + requireNonNullElse(exchange.getRequestHeaders().getFirst("X-Consul-Token"), "-"));
        String jwt = Document.parse(exchange.getRequestBody().readAllBytes())
                .at("BearerToken")
                .text();
        boolean refused = !jwt.isEmpty() && !trusting;
        String body = refused ? "no such method" : jwt.isEmpty() ? "{}" : "{\"SecretID\": \"for-" + jwt + "\"}";
        exchange.sendResponseHeaders(refused ? 403 : path.startsWith("/v1/kv") ? 404 : 200, body.length());
        try (exchange) {
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }
}
