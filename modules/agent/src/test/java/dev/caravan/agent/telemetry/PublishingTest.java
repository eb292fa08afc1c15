package dev.caravan.agent.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.agent.config.ConfigException;
import dev.caravan.agent.config.TelemetrySection;
import dev.caravan.model.metrics.Meters;
import dev.caravan.model.metrics.MetricsReport;
import dev.caravan.model.metrics.Series;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublishingTest {
    private static final int PATIENCE_MILLIS = 60_000;
    private static final Series RUNNING = new Series(
            "nomad.client.allocs.running", new TreeMap<>(Map.of("job", "a b|c", "alloc_id", "7", "task", "t")));

    @TempDir
    Path folder;

    private TelemetrySection read(String settings) throws IOException, ConfigException {
        Path file = Files.writeString(folder.resolve("agent.hcl"), "telemetry {\n" + settings + "\n}");
        return AgentConfig.fromArguments(List.of("-dev", "-config=" + file), "").telemetry();
    }

    @Test
    void prometheusGetsEachNameOnceAndLabelsEscaped() {
        Meters meters = new Meters(InstantSource.fixed(Instant.EPOCH));
        meters.sample(Series.named("a.time"), 1.5);
        Map<Series, Double> gauges = new LinkedHashMap<>();
        gauges.put(new Series("b.size", Map.of("a.key", "say \"hi\"\n\\")), 1e10);
        gauges.put(Series.named("c"), 0.0);
        gauges.put(new Series("b.size", Map.of("a.key", "x")), 0.25);

        assertThat(PrometheusText.of(gauges, meters.read())).isEqualTo("""
                # HELP a_time a_time
                # TYPE a_time summary
                a_time{quantile="0.5"} 1.5
                a_time{quantile="0.9"} 1.5
                a_time{quantile="0.99"} 1.5
                a_time_sum 1.5
                a_time_count 1
                # HELP b_size b_size
                # TYPE b_size gauge
                b_size{a_key="say \\"hi\\"\\n\\\\"} 10000000000
                b_size{a_key="x"} 0.25
                # HELP c c
                # TYPE c gauge
                c 0
                """);
    }

    @Test
    void theLongestPrefixDecidesWhatIsPublished() throws Exception {
        TelemetrySection config =
                read("prefix_filter = [\"+nomad.runtime.total_gc_runs\", \"-nomad.runtime\"]\nuse_node_name = true");
        try (Telemetry telemetry = new Telemetry(config, null, null)) {
            assertThat(telemetry.report().gauges())
                    .extracting(MetricsReport.Gauge::name)
                    .containsExactly("nomad.runtime.total_gc_runs");
        }
        assertThat(read("filter_default = false").publishes("nomad.raft.apply")).isFalse();
        assertThatThrownBy(() -> read("prefix_filter = [\"nomad\"]"))
                .hasMessageContaining("agent.hcl:2")
                .hasMessageContaining("neither + nor -");
    }

    @Test
    void dogStatsdGetsLabelsAsTags() throws Exception {
        try (DatagramSocket collector = new DatagramSocket(0, InetAddress.getLoopbackAddress());
                StatsdSink sink =
                        StatsdSink.open(read("datadog_address = \"127.0.0.1:%d\"\ndatadog_tags = [\"env:test\"]"
                                        .formatted(collector.getLocalPort()))
                                .sinks()
                                .getFirst())) {
            collector.setSoTimeout(PATIENCE_MILLIS);
            sink.offer(StatsdSink.Type.COUNTER, RUNNING, 1);
            DatagramPacket packet = new DatagramPacket(new byte[2000], 2000);
            collector.receive(packet);
            assertThat(new String(packet.getData(), 0, packet.getLength(), UTF_8))
                    .isEqualTo("nomad.client.allocs.running:1|c|#env:test,alloc_id:7,job:a_b_c,task:t\n");
        }
    }

    @Test
    void statsiteGetsLabelsInTheName() throws Exception {
        try (ServerSocket collector = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                StatsdSink sink =
                        StatsdSink.open(read("statsite_address = \"127.0.0.1:%d\"".formatted(collector.getLocalPort()))
                                .sinks()
                                .getFirst())) {
            collector.setSoTimeout(PATIENCE_MILLIS);
            sink.offer(StatsdSink.Type.GAUGE, RUNNING, 2.5);
            try (Socket connection = collector.accept()) {
                connection.setSoTimeout(PATIENCE_MILLIS);
                assertThat(new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8)).readLine())
                        .isEqualTo("nomad.client.allocs.running.a_b_c.7.t:2.5|g");
            }
        }
    }
}
