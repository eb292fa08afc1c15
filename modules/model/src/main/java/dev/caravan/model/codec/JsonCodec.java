package dev.caravan.model.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/**
 * The JSON of the HTTP API. Any value of the model can be written, and so can maps, iterables, iterators and streams
 * of them, which go out element by element. Reading throws {@link CodecException} for bad input, and a failing stream
 * gives {@link UncheckedIOException}. Streams are left open.
 */
public final class JsonCodec {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .disable(JsonWriteFeature.ESCAPE_FORWARD_SLASHES)
            .build();

    private JsonCodec() {}

    public static byte[] write(@Nullable Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        write(value, bytes);
        return bytes.toByteArray();
    }

    public static void write(@Nullable Object value, OutputStream out) {
        write(ObjectWriteContext.empty(), value, out);
    }

    public static String writeString(@Nullable Object value) {
        return new String(write(value), UTF_8);
    }

    /** Indented by four spaces, with no final newline. */
    public static String writePretty(@Nullable Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        writePretty(value, bytes);
        return bytes.toString(UTF_8);
    }

    public static void writePretty(@Nullable Object value, OutputStream out) {
        write(new Indented(), value, out);
    }

    private static void write(ObjectWriteContext context, @Nullable Object value, OutputStream out) {
        try (JsonGenerator generator = FACTORY.createGenerator(context, out)) {
            new JsonEncoder(generator).write(Encoder.TREE, value);
        } catch (JacksonIOException e) {
            throw new UncheckedIOException(e.getCause());
        }
    }

    /** {@code Object.class} gives a tree of maps, lists, strings, longs, doubles and booleans. */
    public static <T> T read(Class<T> type, byte[] json) {
        return read(type, new ByteArrayInputStream(json));
    }

    public static <T> T read(Class<T> type, String json) {
        return read(type, json.getBytes(UTF_8));
    }

    public static <T> T read(Class<T> type, InputStream json) {
        return type.cast(read(ValueType.of(type), json));
    }

    private static Object read(ValueType type, InputStream json) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), json)) {
            return new JsonDecoder(parser).readOnly(type);
        } catch (JacksonIOException e) {
            throw new UncheckedIOException(e.getCause());
        } catch (JacksonException e) {
            throw new CodecException(e);
        }
    }

    /** Reads an array, or null as an empty one. */
    public static <T> List<T> readList(Class<T> element, byte[] json) {
        return readList(element, new ByteArrayInputStream(json));
    }

    @SuppressWarnings("unchecked")
    public static <T> List<T> readList(Class<T> element, InputStream json) {
        return (List<T>) read(ValueType.listOf(element), json);
    }

    /** Reads an object whose values are all of one type, or null as an empty one. */
    @SuppressWarnings("unchecked")
    public static <T> Map<String, T> readMap(Class<T> value, byte[] json) {
        return (Map<String, T>) read(ValueType.mapOf(value), new ByteArrayInputStream(json));
    }

    /** Reads values that follow one another, as in a stream of frames, handing over each once it is whole. */
    public static <T> void readEach(Class<T> type, InputStream json, Consumer<? super T> action) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), json)) {
            JsonDecoder decoder = new JsonDecoder(parser);
            while (decoder.advance()) {
                action.accept(type.cast(decoder.readCurrent(ValueType.of(type))));
            }
        } catch (JacksonIOException e) {
            throw new UncheckedIOException(e.getCause());
        }
    }

    /** Reads one value's JSON as another type: a record as a tree, or a tree as a record. */
    public static <T> T convert(Class<T> type, Object value) {
        return read(type, write(value));
    }

    private static final class Indented extends ObjectWriteContext.Base {
        @Override
        public PrettyPrinter getPrettyPrinter() {
            DefaultIndenter indenter = new DefaultIndenter("    ", "\n");
            Separators separators = Separators.createDefaultInstance()
                    .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator("");
            return new DefaultPrettyPrinter(separators)
                    .withObjectIndenter(indenter)
                    .withArrayIndenter(indenter);
        }
    }
}
