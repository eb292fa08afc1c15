package dev.caravan.model.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetersTest {
    private static final Series PLAIN = Series.named("plan");
    private static final Series OF_JOB = new Series("wait", Map.of("job", "web"));

    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private final Meters meters = new Meters(() -> now);

    private Reading only() {
        assertThat(meters.read()).hasSize(1);
        return meters.read().getFirst();
    }

    @Test
    void anIntervalShowsOnceItIsOverAndTotalsStay() {
        Stream.of(2, 4, 6).forEach(millis -> meters.time(PLAIN, Duration.ofMillis(millis)));
        assertThat(only().lastInterval().count()).isZero();

        now = now.plusSeconds(10);
        assertThat(only().lastInterval()).isEqualTo(new Aggregate(3, 12, 56, 2, 6));
        assertThat(only().lastInterval().standardDeviation()).isEqualTo(2);
        assertThat(only().quantile(0.5)).isEqualTo(4);

        now = now.plusSeconds(10);
        assertThat(only().lastInterval().count()).isZero();
        assertThat(only().quantile(0.5)).isNaN();
        assertThat(only().sum()).isEqualTo(12);
    }

    @Test
    void aBusySeriesKeepsOnlyItsLatestValues() {
        for (int i = 1; i <= 1000; i++) meters.sample(PLAIN, i);
        assertThat(only().recent()).hasSize(256).startsWith(745.0).endsWith(1000.0);
        assertThat(only().count()).isEqualTo(1000);
    }

    @Test
    void aSeriesAboutAJobIsForgottenWhenItFallsSilent() {
        meters.count(PLAIN);
        meters.count(OF_JOB);
        now = now.plusSeconds(61);
        assertThat(only().series()).isEqualTo(PLAIN);
    }
}
