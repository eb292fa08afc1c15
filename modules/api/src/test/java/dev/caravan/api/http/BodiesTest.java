package dev.caravan.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class BodiesTest {
    private static final int MIB = 1 << 20;

    private static InputStream of(int bytes) {
        return new ByteArrayInputStream(new byte[bytes]);
    }

    @Test
    void largeBodiesShareABudgetThatSmallOnesDoNotNeed() throws IOException {
        Bodies bodies = new Bodies(2 * MIB);
        try (var first = bodies.share();
                var second = bodies.share()) {
            assertThat(first.read(of(2 * MIB), 2 * MIB)).hasSize(2 * MIB);
            assertThatThrownBy(() -> second.read(of(MIB), 2 * MIB)).hasMessageContaining("too many large requests");
            assertThat(second.read(of(1000), 2 * MIB)).hasSize(1000);
        }
        try (var later = bodies.share()) {
            assertThatThrownBy(() -> later.read(of(MIB + 1), MIB)).hasMessageContaining("at most");
        }
    }
}
