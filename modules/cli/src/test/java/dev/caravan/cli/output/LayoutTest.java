package dev.caravan.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayoutTest {
    @Test
    void columnsAlignAndNoneIsBlankOrSteersTheTerminal() {
        assertThat(Table.<String>of(List.of("größer", "", "a\n\033b"))
                        .column("ID", id -> id)
                        .column("Length", String::length))
                .hasToString("""
                        ID      Length
                        größer  6
                        <none>  0
                        a  b    4""");
    }

    @Test
    void fieldsAlignTheirSigns() {
        assertThat(new Fields().add("ID", List.of("a", "b")).add("Wait", Duration.ofSeconds(90)))
                .hasToString("ID   = a,b\nWait = 1m30s");
    }

    @Test
    void sizesHaveADecimalOnlyWhileTheyAreSmall() {
        assertThat(Stream.of(0L, 1023L, 1536L, 64L << 20, 4L << 30).map(Text::bytes))
                .containsExactly("0 B", "1023 B", "1.5 KiB", "64 MiB", "4.0 GiB");
    }

    @Test
    void agesKeepTheirTwoLargestUnits() {
        Instant now = Instant.parse("2026-01-01T00:00:00Z");
        assertThat(Stream.of(0, -61, -3725, 90_000).map(seconds -> Times.relative(now.plusSeconds(seconds), now)))
                .containsExactly("0s ago", "1m1s ago", "1h2m ago", "1d1h from now");
    }
}
