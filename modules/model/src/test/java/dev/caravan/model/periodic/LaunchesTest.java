package dev.caravan.model.periodic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.job.Periodic;
import dev.caravan.model.schema.Defaults;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LaunchesTest {
    private static Optional<Instant> next(String cron, String zone, String after) {
        return Launches.of(Defaults.empty(Periodic.class)
                        .withEnabled(true)
                        .withSpecs(List.of(cron))
                        .withTimeZone(zone))
                .nextAfter(Instant.parse(after));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * * *                             | 2026-12-25T06:10:00Z
            */2 * * * * * *                       | 2026-12-25T06:09:24Z
            30 4 * * * 2040                       | 2040-01-01T04:30:00Z
            @weekly                               | 2026-12-27T00:00:00Z
            0 0 * * SAT-SUN                       | 2026-12-26T00:00:00Z
            0 22-2 * * *                          | 2026-12-25T22:00:00Z
            0 0 0 L * * 2040                      | 2040-01-31T00:00:00Z
            0 0 0 15W * * 2040                    | 2040-01-16T00:00:00Z
            0 0 0 1W 9 * 2040                     | 2040-09-03T00:00:00Z
            0 0 0 LW 3 * 2040                     | 2040-03-30T00:00:00Z
            0 0 0 * * 5L 2040                     | 2040-01-27T00:00:00Z
            0 0 0 * * FRI#3 2040                  | 2040-01-20T00:00:00Z
            0 0 0 13 * 5 2040                     | 2040-01-06T00:00:00Z
            0 0 0 ? feb 7 2040                    | 2040-02-05T00:00:00Z
            0 5/15 3-9/2 * March-June monday 2040 | 2040-03-05T03:05:00Z
            0 0 30 2 *                            |
            0 0 1 1 * 2000                        |
            """)
    void theNextLaunchFollowsTheExpression(String cron, Instant expected) {
        assertThat(next(cron, "UTC", "2026-12-25T06:09:22.1Z")).isEqualTo(Optional.ofNullable(expected));
    }

    /** In 2036 Berlin goes from 02:00 to 03:00 on 30 March, and back on 26 October. */
    @ParameterizedTest
    @CsvSource({
        "2036-03-29T01:30:00Z,2036-03-31T00:30:00Z",
        "2036-10-25T00:30:00Z,2036-10-26T00:30:00Z",
        "2036-10-26T00:30:00Z,2036-10-26T01:30:00Z"
    })
    void aSkippedTimeIsNotLaunchedAndARepeatedOneIsLaunchedTwice(String after, Instant expected) {
        assertThat(next("30 2 * * *", "Europe/Berlin", after)).contains(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "often", "60 * * * *", "*/0 * * * *", "15 30 4 * * *", "0 0 1,,2 * *", "0 0 * * l"})
    void aMalformedExpressionIsRefused(String cron) {
        assertThatThrownBy(() -> CronExpression.parse(cron)).hasMessageStartingWith("invalid cron spec \"" + cron);
    }
}
