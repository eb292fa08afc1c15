package dev.caravan.cli.alloc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EscapeKeysTest {
    private final EscapeKeys keys = new EscapeKeys('~');

    @Test
    void escapeCountsOnlyAtTheStartOfALine() {
        assertThat(type("a~.\r~~.\r~/bin\r")).isEqualTo("a~.\r~.\r~/bin\r");
        assertThat(keys.hungUp()).isFalse();
    }

    @Test
    void escapeAndADotHangUpThoughTypedApart() {
        assertThat(type("ls\r~") + type(".more")).isEqualTo("ls\r");
        assertThat(keys.hungUp()).isTrue();
    }

    private String type(String text) {
        return new String(keys.filter(text.getBytes(UTF_8)), UTF_8);
    }
}
