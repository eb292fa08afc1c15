package dev.caravan.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"0,0s", "90m,1h30m0s", "1.5s,1.5s", "-.25ms,-250µs", "1m10s,1m10s", "7ns,7ns", "100ms,100ms"})
    void durationsAreReadAndWrittenAsInGo(String text, String normal) {
        assertThat(Durations.format(Durations.parse(text))).isEqualTo(normal);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "s", "1d", "1 s", "1.2.3s", "9999999h"})
    void otherTextIsRefused(String text) {
        assertThatThrownBy(() -> Durations.parse(text)).hasMessageContaining("invalid duration");
    }
}
