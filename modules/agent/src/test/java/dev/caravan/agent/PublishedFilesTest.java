package dev.caravan.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.JsonCodec;
import io.swagger.v3.parser.OpenAPIV3Parser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the API's description and the Grafana dashboard to what an agent serves. */
class PublishedFilesTest {
    private static final Path DESCRIPTION = Path.of("../../docs/openapi.json");
    private static final Path DASHBOARD = Path.of("../../examples/operations/grafana-dashboard.json");
    /** A name that is neither a function nor within a label list, a matcher or a range. */
    private static final Pattern METRIC = Pattern.compile("\\b[a-zA-Z_]\\w*+(?! *\\()");

    private static final Map<String, String> LISTS = Map.of(
            "allocation",
            "/v1/allocations",
            "deployment",
            "/v1/deployments",
            "evaluation",
            "/v1/evaluations",
            "node",
            "/v1/nodes",
            "scaling",
            "/v1/scaling/policies",
            "acl",
            "/v1/acl/roles");

    private static SecuredAgent cluster;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        cluster = new SecuredAgent(folder, true);
        String job = SecuredAgent.job("default", "default", "service {\nname = \"default\"\nprovider = \"nomad\"\n}")
                .replace("command = \"/bin/true\" ", "\ncommand = \"/bin/sleep\"\nargs = [\"120\"]\n");
        cluster.manage("PUT", "/v1/jobs", cluster.submission(job));
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void theApisDescriptionIsCurrentAndValid() throws IOException {
        String description = OpenApi.describe(cluster.agent.api().routes());
        if (System.getProperty("update") != null) Files.writeString(DESCRIPTION, description);

        assertThat(Files.readString(DESCRIPTION).equals(description))
                .as("docs/openapi.json matches the routes; docs/api.md says how to update it")
                .isTrue();
        var parsed = new OpenAPIV3Parser().readContents(description, null, null);
        assertThat(parsed.getMessages()).isEmpty();
        assertThat(parsed.getOpenAPI().getPaths().get("/v1/job/{job}").getGet().getDescription())
                .contains("namespace:read-job");
    }

    @Test
    void whatIsReadHasTheTypeThatTheDescriptionGives() throws IOException {
        cluster.policy("default", "node { policy = \"read\" }");
        cluster.manage(
                "PUT", "/v1/acl/role", Map.of("Name", "default", "Policies", List.of(Map.of("Name", "default"))));
        cluster.manage("PUT", "/v1/var/default", Map.of("Items", Map.of("a", "b")));
        cluster.manage("PUT", "/v1/quota", Map.of("Name", "default"));
        SecuredAgent.until(
                "the service",
                () -> cluster.manage("GET", "/v1/service/default", null).contains("AllocID"));
        int compared = 0;
        for (var route : OpenApi.replyTypes().entrySet()) {
            if (!route.getKey().startsWith("GET ")) continue;
            SecuredAgent.Answer answer =
                    cluster.call("GET", targetOf(route.getKey().substring(4)), cluster.root, null);
            if (answer.status() != 200) continue;
            Document live = Document.parse(answer.body().getBytes(UTF_8));
            boolean isList = route.getValue().startsWith("[");
            assertThat(live.value() instanceof List)
                    .as("whether %s is a list", route.getKey())
                    .isEqualTo(isList);
            if (isList && live.items().isEmpty()) continue;
            Document row = isList ? live.items().getFirst() : live;
            Object read = JsonCodec.convert(
                    OpenApiSchemas.recordNamed(route.getValue().replaceAll("[\\[\\]]", "")), row.value());
            // A policy's parsed rules are no record of the model.
            assertThat(row.names().stream().filter(name -> !name.equals("RulesJSON")))
                    .as(route.getKey())
                    .containsExactlyElementsOf(new Document(JsonCodec.convert(Object.class, read)).names());
            compared++;
        }
        assertThat(compared).isGreaterThan(50);
    }

    /** Whatever has a name is called "default", and an ID is the first in its kind's list. */
    private static String targetOf(String pattern) throws IOException {
        String list = LISTS.get(pattern.split("/", -1)[2]);
        String id = list == null
                ? "none"
                : Document.parse(cluster.manage("GET", list, null).getBytes(UTF_8))
                        .items()
                        .getFirst()
                        .at("ID")
                        .text();
        return pattern.replace(":id", id).replaceAll("[:*]\\w+", "default");
    }

    @Test
    void everyQueryOfTheDashboardNamesMetricsThatAreExported() throws IOException {
        Set<String> unseen = new TreeSet<>();
        for (Document panel :
                Document.parse(Files.readAllBytes(DASHBOARD)).at("panels").items()) {
            for (Document target : panel.at("targets").items()) {
                String query = target.at("expr").text().replaceAll("by \\(.*?\\)|\\{.*?}|\\[.*?]", "");
                List<String> names =
                        METRIC.matcher(query).results().map(MatchResult::group).toList();
                assertThat(names).as(query).isNotEmpty();
                unseen.addAll(names);
            }
        }
        assertThat(unseen).hasSizeGreaterThan(15);

        SecuredAgent.until("the metrics " + unseen, () -> {
            cluster.manage("GET", "/v1/metrics?format=prometheus", null)
                    .lines()
                    .forEach(line -> unseen.remove(line.split("[{ ]", 2)[0]));
            return unseen.isEmpty();
        });
    }
}
