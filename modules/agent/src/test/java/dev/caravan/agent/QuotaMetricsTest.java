package dev.caravan.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QuotaMetricsTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void usageIsPublishedUnlessThatIsTurnedOff(boolean off, @TempDir Path folder) throws Exception {
        try (var cluster =
                new SecuredAgent(folder, false, "telemetry { disable_quota_utilization_metrics = " + off + " }")) {
            Map<String, Object> limit = Map.of("Region", "global", "RegionLimit", Map.of("CPU", 100));
            cluster.manage("PUT", "/v1/quota/team", Map.of("Name", "team", "Limits", List.of(limit)));
            cluster.manage("PUT", "/v1/namespace/web", Map.of("Name", "web", "Quota", "team"));

            String metrics = cluster.manage("GET", "/v1/metrics", null);

            assertThat(metrics).contains("nomad.nomad.blocked_evals.total_quota_limit");
            assertThat(metrics.contains("nomad.nomad.quota.utilization.cpu")).isNotEqualTo(off);
        }
    }
}
