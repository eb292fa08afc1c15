package dev.caravan.model.codec;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.dataformat.smile.SmileFactory;
import tools.jackson.dataformat.smile.SmileWriteFeature;

/**
 * The compact form of the log, snapshots and RPC: Smile, in which a repeated name or short string is written once
 * and decodes to one object. A value must be read as the type that it was written as, since a sealed interface adds a
 * tag. Bad input throws {@link CodecException}, and a failing stream {@link UncheckedIOException}.
 */
public final class BinaryCodec {
    private static final SmileFactory FACTORY = SmileFactory.builder()
            .enable(SmileWriteFeature.CHECK_SHARED_STRING_VALUES, SmileWriteFeature.LENIENT_UTF_ENCODING)
            .disable(SmileWriteFeature.ENCODE_BINARY_AS_7BIT)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();

    private BinaryCodec() {}

    public static <T> byte[] write(Class<T> type, T value) {
        return write(type, value, false);
    }

    /**
     * For one of many messages that have widely {@link Shared} records in common. It is not for storing, and only {@link
     * #read(Class, byte[])} reads it.
     */
    public static <T> byte[] writeForMany(Class<T> type, T value) {
        return write(type, value, true);
    }

    private static <T> byte[] write(Class<T> type, T value, boolean usesParcels) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Writer writer = writer(bytes, usesParcels)) {
            writer.write(type, value);
        }
        return bytes.toByteArray();
    }

    public static <T> T read(Class<T> type, byte[] bytes) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), bytes)) {
            return type.cast(new BinaryDecoder(parser, true).readOnly(ValueType.of(type)));
        } catch (JacksonException e) {
            throw new CodecException(e);
        }
    }

    public static <T> T read(Class<T> type, InputStream in) {
        try (Reader reader = reader(in)) {
            return reader.read(type);
        }
    }

    /** Begins a document of many values. Closing the writer flushes the stream and leaves it open. */
    public static Writer writer(OutputStream out) {
        return writer(out, false);
    }

    private static Writer writer(OutputStream out, boolean usesParcels) {
        return new Writer(new BinaryEncoder(FACTORY.createGenerator(ObjectWriteContext.empty(), out), usesParcels));
    }

    /** Reads a document of many values. The reader buffers ahead, and closing it leaves the stream open. */
    public static Reader reader(InputStream in) {
        try {
            return new Reader(new BinaryDecoder(FACTORY.createParser(ObjectReadContext.empty(), in), false));
        } catch (JacksonIOException e) {
            throw new UncheckedIOException(e.getCause());
        } catch (JacksonException e) {
            throw new CodecException(e);
        }
    }

    /** Writes values one after another. For one thread. */
    public static final class Writer implements AutoCloseable {
        private final BinaryEncoder encoder;

        private Writer(BinaryEncoder encoder) {
            this.encoder = encoder;
        }

        public <T> void write(Class<T> type, T value) {
            try {
                encoder.write(ValueType.of(type), value);
            } catch (JacksonIOException e) {
                throw new UncheckedIOException(e.getCause());
            }
        }

        @Override
        public void close() {
            try {
                encoder.out.close();
            } catch (JacksonIOException e) {
                throw new UncheckedIOException(e.getCause());
            }
        }
    }

    /** Reads values one after another. For one thread. */
    public static final class Reader implements AutoCloseable {
        private final BinaryDecoder decoder;
        private boolean atValue;

        private Reader(BinaryDecoder decoder) {
            this.decoder = decoder;
        }

        /** Has it refuse a record that lacks another record, an ID, a constant or a time that is not declared nullable. */
        public Reader refusingGaps() {
            decoder.refusesGaps = true;
            return this;
        }

        public boolean hasNext() {
            atValue = atValue || decoder.advance();
            return atValue;
        }

        public <T> T read(Class<T> type) {
            boolean begun = atValue;
            atValue = false;
            return type.cast(begun ? decoder.readCurrent(ValueType.of(type)) : decoder.readNext(ValueType.of(type)));
        }

        @Override
        public void close() {
            decoder.in.close();
        }
    }
}
