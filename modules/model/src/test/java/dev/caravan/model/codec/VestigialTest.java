package dev.caravan.model.codec;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class VestigialTest {
    @Vestigial(numbers = "Old", texts = "Name", flags = "On", nulls = "Gone")
    record Inner(int size) {}

    record Outer(@Inline Inner inner, String name) {}

    @Test
    void fieldsAreWrittenAsZeroUnlessARealOneHasTheName() {
        Outer outer = new Outer(new Inner(3), "real");
        String json = JsonCodec.writeString(outer);
        assertThat(json).isEqualTo("{\"Size\":3,\"Name\":\"real\",\"Gone\":null,\"Old\":0,\"On\":false}");
        assertThat(JsonCodec.read(Outer.class, json)).isEqualTo(outer);
    }
}
