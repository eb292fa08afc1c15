package dev.caravan.model.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

/**
 * Pins the stored form of a job. The two files hold one job with every field set, and stand for data that is already on
 * users' disks: a new field needs no change to them, and a renamed one needs an alias.
 */
class StoredFormTest {
    private static byte[] golden(String name) throws IOException {
        try (InputStream in = StoredFormTest.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }

    @Test
    void aJobStoredByAnEarlierVersionIsReadWhole() throws IOException {
        Job stored = BinaryCodec.read(Job.class, golden("every-field.smile"));

        assertThat(stored).isEqualTo(JsonCodec.read(Job.class, golden("every-field.json")));
        assertThat(BinaryCodec.write(Job.class, stored)).isEqualTo(golden("every-field.smile"));
    }
}
