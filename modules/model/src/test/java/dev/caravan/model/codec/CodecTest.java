package dev.caravan.model.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
    enum Color {
        DARK_RED,
        @Json("BLUE!")
        BLUE
    }

    sealed interface Order {
        record Stop(Id allocId) implements Order {}

        sealed interface Move extends Order {}

        @Json("Go")
        record Walk(int steps) implements Move {}
    }

    record Inner(String name, @Nullable Integer memoryMb, String status) {}

    record Outer(
            @Inline Inner inner,
            String status,
            @Nullable Id jobId,
            @Json(value = "Paths", aliases = "Path") List<String> paths,
            Map<Id, Color> colors,
            @UnixNanos @Nullable Instant createTime,
            @Nullable Instant startedAt,
            @OmitEmpty @Nullable Duration ttl,
            Bytes payload,
            @Nullable Object config,
            @NullWhenEmpty List<Order> orders,
            @Internal String secret) {}

    private static final Id ID = Id.parse("f0e1d2c3-0000-4000-8000-0123456789ab");

    private static Outer full(String hiddenStatus, String secret) {
        return new Outer(
                new Inner("é/😀", 0, hiddenStatus),
                "up",
                ID,
                List.of("a", "b"),
                Map.of(ID, Color.DARK_RED, new Id(1, 2), Color.BLUE),
                Instant.ofEpochSecond(5, 6),
                Instant.parse("9999-01-01T00:00:00Z"),
                Duration.ZERO,
                Bytes.ofUtf8("hi"),
                Map.of("n", 1L, "list", List.of(1.5, true)),
                List.of(new Order.Stop(ID), new Order.Walk(3)),
                secret);
    }

    @Test
    void whatIsLeftOutIsWrittenAsGoWouldWriteIt() {
        assertThat(JsonCodec.writeString(JsonCodec.read(Outer.class, "{}")))
                .isEqualTo("{\"Name\":\"\",\"MemoryMB\":null,\"Status\":\"\",\"JobID\":\"\",\"Paths\":[],\"Colors\":{},"
                        + "\"CreateTime\":0,\"StartedAt\":\"0001-01-01T00:00:00Z\",\"Payload\":null,\"Config\":null,"
                        + "\"Orders\":null}");
    }

    @Test
    void jsonKeepsAllButHiddenFields() {
        assertThat(JsonCodec.read(Outer.class, JsonCodec.writePretty(full("hidden", "secret"))))
                .isEqualTo(full("", ""));
    }

    @Test
    void storageKeepsEverything() {
        Outer outer = full("hidden", "secret");
        assertThat(BinaryCodec.read(Outer.class, BinaryCodec.write(Outer.class, outer)))
                .isEqualTo(outer);
    }

    @Test
    void namesAreReadInAnyCaseAndOlderSpellings() {
        Outer outer =
                JsonCodec.read(Outer.class, "{\"memorymb\":3,\"Other\":{\"a\":[1]},\"path\":[\"x\"],\"Paths\":null}");
        assertThat(outer.inner().memoryMb()).isEqualTo(3);
        assertThat(outer.paths()).containsExactly("x");
    }

    @Test
    void errorsNameTheField() {
        assertThatThrownBy(() -> JsonCodec.read(Outer.class, "{\"Orders\":[{\"Go\":{\"Steps\":\"x\"}}]}"))
                .isInstanceOf(CodecException.class)
                .hasMessage("Orders[0].Go.Steps: expected a number, but found a string");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "null", "[]", "{", "{} {}", "{\"JobID\":\"x\"}", "{\"MemoryMB\":1e30}", "{\"TTL\":\"5\"}"})
    void badJsonIsRefused(String json) {
        assertThatThrownBy(() -> JsonCodec.read(Outer.class, json)).isInstanceOf(CodecException.class);
    }

    @Test
    void storageThatIsCutShortIsRefused() {
        byte[] whole = BinaryCodec.write(Outer.class, full("", ""));
        for (int length = 0; length < whole.length; length++) {
            byte[] part = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> BinaryCodec.read(Outer.class, part)).isInstanceOf(CodecException.class);
        }
    }

    @Test
    void manyValuesShareOneDocument() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        List<Order> orders =
                IntStream.range(0, 5000).<Order>mapToObj(Order.Walk::new).toList();
        try (BinaryCodec.Writer writer = BinaryCodec.writer(bytes)) {
            orders.forEach(order -> writer.write(Order.class, order));
        }
        List<Order> read = new ArrayList<>();
        try (BinaryCodec.Reader reader = BinaryCodec.reader(new ByteArrayInputStream(bytes.toByteArray()))) {
            while (reader.hasNext()) {
                read.add(reader.read(Order.class));
            }
        }
        assertThat(read).isEqualTo(orders);
    }

    @Shared
    record Spec(String name) {
        @Computed
        public int nameLength() {
            return name.length();
        }
    }

    record Users(List<Spec> specs) {}

    @Test
    void aSharedRecordIsStillOneObjectAfterStorage() {
        Spec one = new Spec("a");
        Users users = new Users(List.of(one, new Spec("a"), one));
        List<Spec> read = BinaryCodec.read(Users.class, BinaryCodec.write(Users.class, users))
                .specs();
        assertThat(read.get(0)).isSameAs(read.get(2)).isNotSameAs(read.get(1)).isEqualTo(one);
    }

    @Test
    void aComputedFieldIsWrittenButNotRead() {
        Spec spec = JsonCodec.read(Spec.class, "{\"Name\":\"abc\",\"NameLength\":9}");
        assertThat(JsonCodec.writeString(spec)).isEqualTo("{\"Name\":\"abc\",\"NameLength\":3}");
    }

    @Test
    void prettyOutputIndentsByFourAndSortsKeys() {
        assertThat(JsonCodec.writePretty(Map.of("b", Stream.of(1.0), "a", List.of())))
                .isEqualTo("{\n    \"a\": [],\n    \"b\": [\n        1\n    ]\n}");
    }

    @Shared(widely = true)
    record Notice(String text) {}

    record Letter(int number, List<Notice> notices) {}

    @Test
    void whatGoesToManyIsDecodedOnceForAllOfItsMessages() {
        Notice notice = new Notice("closed on Monday");
        Letter first = new Letter(1, List.of(notice, notice));
        Letter second = new Letter(2, List.of(new Notice("open"), notice));
        byte[] sent = BinaryCodec.writeForMany(Letter.class, first);
        Letter one = BinaryCodec.read(Letter.class, sent);
        Letter other = BinaryCodec.read(Letter.class, BinaryCodec.writeForMany(Letter.class, second));
        assertThat(List.of(one, other)).containsExactly(first, second);
        assertThat(other.notices().getLast()).isSameAs(one.notices().getFirst()).isNotSameAs(notice);
        assertThatThrownBy(() -> BinaryCodec.read(Letter.class, new ByteArrayInputStream(sent)))
                .isInstanceOf(CodecException.class);
    }

    @Shared
    record Apple(int size) {}

    @Shared
    record Pear(int size) {}

    @Test
    void aReferenceToARecordOfAnotherKindIsRefused() {
        var written = new ByteArrayOutputStream();
        Apple apple = new Apple(1);
        try (var writer = BinaryCodec.writer(written)) {
            writer.write(Apple.class, apple);
            writer.write(Apple.class, apple);
        }
        try (var reader = BinaryCodec.reader(new ByteArrayInputStream(written.toByteArray()))) {
            reader.read(Apple.class);
            assertThatThrownBy(() -> reader.read(Pear.class))
                    .isInstanceOf(CodecException.class)
                    .hasMessageContaining("an earlier record of its kind");
        }
    }
}
