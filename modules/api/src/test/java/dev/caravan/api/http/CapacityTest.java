package dev.caravan.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CapacityTest {
    private static final int MIB = 1 << 20;

    private final Capacity capacity = new Capacity(32 * MIB);

    private static InputStream of(int bytes) {
        return new ByteArrayInputStream(new byte[bytes]);
    }

    @Test
    void largeBodiesShareABudgetThatSmallOnesDoNotNeed() throws IOException {
        try (var first = capacity.share();
                var second = capacity.share()) {
            assertThat(first.read(of(2 * MIB), 2 * MIB)).hasSize(2 * MIB);
            assertThatThrownBy(() -> second.read(of(MIB), 2 * MIB)).hasMessageContaining("too many large requests");
            assertThat(second.read(of(1000), 2 * MIB)).hasSize(1000);
        }
        try (var later = capacity.share()) {
            assertThatThrownBy(() -> later.read(of(MIB + 1), MIB)).hasMessageContaining("1048576 bytes at most");
        }
    }

    @Test
    void bodyThatCouldNeverFitIsNotToBeTriedAgain() {
        assertThatThrownBy(() -> capacity.share().read(of(3 * MIB), 32 * MIB))
                .isInstanceOfSatisfying(
                        HttpError.class, error -> assertThat(error.status()).isEqualTo(413))
                .hasMessageContainingAll("2097152 bytes", "-Xmx");
    }

    @Test
    void readersThatFillTheirPlacesKeepNoWriterOut() {
        List<Capacity.Share> readers =
                Stream.generate(capacity::share).limit(128).toList();
        readers.forEach(reader -> reader.admit("GET"));
        assertFull("GET");
        for (int i = 0; i < 32; i++) capacity.share().admit("PUT");
        assertFull("DELETE");

        readers.getFirst().close();
        capacity.share().admit("GET");
        assertFull("GET");
    }

    private void assertFull(String method) {
        try (var refused = capacity.share()) {
            assertThatThrownBy(() -> refused.admit(method))
                    .isInstanceOfSatisfying(
                            HttpError.class, error -> assertThat(error.status()).isEqualTo(429));
        }
    }
}
