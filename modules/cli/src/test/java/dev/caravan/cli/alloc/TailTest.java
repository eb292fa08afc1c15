package dev.caravan.cli.alloc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class TailTest {
    private static String lastLines(int count, String text) {
        byte[] all = text.getBytes(UTF_8);
        return new String(
                Tail.lastLines(
                        count, size -> Arrays.copyOfRange(all, (int) Math.max(0, all.length - size), all.length)),
                UTF_8);
    }

    @Test
    void linesAreWholeHoweverLong() {
        String line = "x".repeat(5000) + "\n";
        assertThat(lastLines(2, line.repeat(5))).isEqualTo(line.repeat(2));
    }

    @Test
    void anUnfinishedLineCountsAndAShortFileIsGivenWhole() {
        assertThat(lastLines(2, "a\nb\nc")).isEqualTo("b\nc");
        assertThat(lastLines(9, "a\nb\n")).isEqualTo("a\nb\n");
        assertThat(lastLines(9, "")).isEmpty();
    }
}
