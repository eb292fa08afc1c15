package dev.caravan.model.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class RecordAccessTest {
    private record Sample(
            boolean on, byte tiny, short small, int count, long large, float part, double exact, List<String> words) {
        Sample {
            if (count < 0) throw new IllegalArgumentException("a count is not negative");
        }

        @Computed
        int twice() {
            return 2 * count;
        }
    }

    private record Nothing() {}

    @Test
    void recordsReadAndWriteTheSameBeforeAndAfterTheirAccessorsAreGenerated() {
        var sample = new Sample(true, (byte) 1, (short) 2, 3, 4, 0.5f, 0.25, List.of("a"));
        String json = """
                {"On":true,"Tiny":1,"Small":2,"Count":3,"Large":4,"Part":0.5,"Exact":0.25,"Words":["a"],"Twice":6}""";
        assertThat(sample.twice()).isEqualTo(6);
        for (int i = 0; i < 600; i++) {
            assertThat(JsonCodec.writeString(sample)).isEqualTo(json);
            assertThat(JsonCodec.read(Sample.class, json)).isEqualTo(sample);
            assertThat(JsonCodec.read(Nothing.class, "{}")).isEqualTo(new Nothing());
            if (i % 100 == 0)
                assertThatThrownBy(() -> JsonCodec.read(Sample.class, "{\"Count\":-1}"))
                        .hasMessageContaining("a count is not negative");
        }
    }
}
