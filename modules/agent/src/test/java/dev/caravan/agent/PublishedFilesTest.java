package dev.caravan.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.codec.Document;
import io.swagger.v3.parser.OpenAPIV3Parser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

    private static SecuredAgent cluster;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        cluster = new SecuredAgent(folder, true);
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
        String job = SecuredAgent.job("web", "default", "")
                .replace("command = \"/bin/true\" ", "\ncommand = \"/bin/sleep\"\nargs = [\"120\"]\n");
        cluster.manage("PUT", "/v1/jobs", cluster.submission(job));

        SecuredAgent.until("the metrics " + unseen, () -> {
            cluster.manage("GET", "/v1/metrics?format=prometheus", null)
                    .lines()
                    .forEach(line -> unseen.remove(line.split("[{ ]", 2)[0]));
            return unseen.isEmpty();
        });
    }
}
