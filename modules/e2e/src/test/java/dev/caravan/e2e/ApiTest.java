package dev.caravan.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.view.JobView;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The machinery that every route shares, on one server. */
class ApiTest {
    private static final String ODD_ID = "caf\u00e9/50%+?#";

    private static Machine machine;
    private static RunningAgent server;

    @BeforeAll
    static void startServer(@TempDir Path folder) throws IOException {
        machine = new Machine(folder);
        server = machine.agent("server", RunningAgent.SERVER).start().withNodes(0);
        for (String id : List.of("api", ODD_ID, "web-1", "web-2")) server.run(idleJob(id, ""));
    }

    @AfterAll
    static void endServer() throws IOException {
        machine.close();
    }

    private static String idleJob(String id, String inTask) {
        return Machine.job(id, "batch", "true", "count = 0", inTask);
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    private static List<String> walk(String path) throws IOException {
        List<String> ids = new ArrayList<>();
        String token = "";
        do {
            RunningAgent.Response page = server.request("GET", path + "&next_token=" + encoded(token), "");
            JsonCodec.readList(Object.class, page.body().getBytes(UTF_8))
                    .forEach(row -> ids.add((String) ((Map<?, ?>) row).get("ID")));
            token = page.header("X-Nomad-NextToken");
        } while (!token.isEmpty());
        return ids;
    }

    @Test
    void pagesWalkAListWithNoGapOrRepeat() throws IOException {
        assertThat(walk("/v1/jobs?per_page=1")).containsExactly("api", ODD_ID, "web-1", "web-2");
        assertThat(walk("/v1/jobs?per_page=1&prefix=web")).containsExactly("web-1", "web-2");
        assertThat(walk("/v1/evaluations?per_page=3&reverse=true"))
                .isEqualTo(walk("/v1/evaluations?per_page=2").reversed())
                .hasSizeGreaterThan(3);
    }

    @Test
    void filterSeesTheWholeJobAndNamesAnUnknownField() throws IOException {
        assertThat(walk("/v1/jobs?filter=" + encoded("ID matches \"2$\" and (any TaskGroups as g { g.Count == 0 })")))
                .containsExactly("web-2");
        RunningAgent.Response refused = server.request("GET", "/v1/jobs?filter=" + encoded("Colour == red"), "");
        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.body()).contains("Colour");
    }

    @Test
    void jobIdMayHoldAnythingThatAUrlCanCarry() throws IOException {
        assertThat(server.get("/v1/job/" + encoded(ODD_ID), JobView.class).job().id())
                .isEqualTo(ODD_ID);
        assertThat(server.get("/v1/job/" + encoded(ODD_ID).replace("%2F", "/") + "/summary", JobSummary.class)
                        .jobId())
                .isEqualTo(ODD_ID);
    }

    @Test
    void blockingQueryWaitsForItsOwnJobOnly() throws Exception {
        String index = server.request("GET", "/v1/job/api", "").header("X-Nomad-Index");
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<JobView> woken = threads.submit(() -> server.get("/v1/job/api?index=" + index, JobView.class));
            server.run(idleJob("web-1", "kill_timeout = \"7s\""));
            assertThat(server.request("GET", "/v1/job/api?wait=50ms&index=" + index, "")
                            .header("X-Nomad-Index"))
                    .isEqualTo(index);
            server.run(idleJob("api", "kill_timeout = \"7s\""));
            assertThat(woken.get().version()).isEqualTo(1);
        }
    }

    @Test
    void eventStreamResumesFromAnIndexWithOnlyItsTopic() throws IOException {
        long registered = server.get("/v1/job/web-2", JobView.class).createIndex();
        URI stream = URI.create(server.address() + "/v1/event/stream?topic=Job:web-2&index=" + registered);
        try (var lines = new BufferedReader(new InputStreamReader(stream.toURL().openStream(), UTF_8))) {
            assertThat(lines.lines()
                            .filter(line -> !line.equals("{}"))
                            .findFirst()
                            .orElseThrow())
                    .contains("\"Index\":" + registered, "\"Type\":\"JobRegistered\"", "\"Key\":\"web-2\"")
                    .doesNotContain("\"Topic\":\"Evaluation\"");
        }
    }

    @Test
    void jobThatIsReadAndSentBackIsUnchanged() throws IOException {
        Map<String, Object> body = Map.of("Job", server.get("/v1/job/web-2", Object.class), "Diff", true);
        assertThat(server.call("PUT", "/v1/job/web-2/plan", body)).contains("\"Diff\":{\"Type\":\"None\"");
        server.call("PUT", "/v1/jobs", body);
        assertThat(server.get("/v1/job/web-2", JobView.class).version()).isZero();
    }

    @Test
    void mistakesGetAStatusAndAReason() throws IOException {
        record Case(String method, String path, String body, int status, String reason) {}
        for (Case each : List.of(
                new Case("GET", "/v1/job/nope", "", 404, "job not found"),
                new Case("DELETE", "/v1/jobs", "", 405, "Invalid method"),
                new Case("PUT", "/v1/jobs", "{\"Job\": {\"Priority\": \"high\"}}", 400, "Priority"),
                new Case(
                        "PUT",
                        "/v1/validate/job",
                        "{\"Job\": {\"ID\": \"x\", \"Namespace\": \"no\"}}",
                        200,
                        "nonexistent namespace"),
                new Case("GET", "/v1/allocations?next_token=x", "", 400, "next_token"),
                new Case("GET", "/v1/jobs?region=mars", "", 500, "No path to region"),
                new Case("PUT", "/v1/var/a.b", "{\"Items\": {\"k\": \"v\"}}", 400, "invalid path"),
                new Case("GET", "/v1/plugin/csi/any", "", 501, "not serve"))) {
            RunningAgent.Response response = server.request(each.method(), each.path(), each.body());
            assertThat(response.status()).as("%s", each).isEqualTo(each.status());
            assertThat(response.body()).contains(each.reason());
        }
    }

    @Test
    void nodePoolMayLeaveItsDurationEmpty() throws IOException {
        server.call("PUT", "/v1/node/pools", Map.of("Name", "edge", "NodeIdentityTTL", ""));
        assertThat(server.list("/v1/node/pools", NodePool.class))
                .extracting(NodePool::name)
                .containsExactly("all", "default", "edge");
    }
}
