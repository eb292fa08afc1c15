package dev.caravan.hcl.source;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.text.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The text of a file, however it was saved: UTF-8 or UTF-16, with or without a byte order mark. A byte that is not
 * UTF-8 is kept as a lone surrogate, so that it does no harm in a comment and is refused by position anywhere else.
 */
public final class Source {
    private static final char BYTE_ORDER_MARK = '\uFEFF';

    private final String name;
    private final String text;
    private final Charset charset;
    private final boolean marked;
    private volatile int @Nullable [] lineStarts;

    private Source(String name, String text, Charset charset) {
        this.name = name;
        this.marked = !text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK;
        this.text = marked ? text.substring(1) : text;
        this.charset = charset;
    }

    /** Wraps text that is already decoded. The name is what errors call it. */
    public static Source of(String name, String text) {
        requireSize(name, text.length());
        return new Source(name, text, UTF_8);
    }

    public static Source decode(String name, byte[] bytes) {
        requireSize(name, bytes.length);
        Charset charset = charsetOf(bytes);
        String text = charset.equals(UTF_8) ? Utf8.decode(bytes) : new String(bytes, charset);
        // Where lines end in CR alone, the first comment would otherwise swallow the rest of the file.
        return new Source(name, text.contains("\n") ? text : text.replace('\r', '\n'), charset);
    }

    /** Reads no more than the size limit allows, so an endless stream is refused too. */
    public static Source read(String name, InputStream in) throws IOException {
        return decode(name, in.readNBytes(Limits.FILE_BYTES + 1));
    }

    public static Source read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(file.toString(), in);
        }
    }

    public String name() {
        return name;
    }

    /** The text without its byte order mark. LF and CR LF line ends are as they were saved. */
    public String text() {
        return text;
    }

    /** The text, for formats that have no comments: refuses any byte that is not UTF-8. */
    public String validText() {
        undecodable(0, text.length()).ifPresent(problem -> {
            throw new HclException(List.of(problem));
        });
        return text;
    }

    public Range range(int start, int end) {
        return new Range(this, start, end);
    }

    /** The first byte in this span that is not UTF-8, as an error. */
    public Optional<Diagnostic> undecodable(int start, int end) {
        for (int i = start; i < end; i++) {
            if (isStrayByte(text, i)) {
                String message =
                        "Byte 0x%02X is not valid UTF-8. Save the file as UTF-8.".formatted(text.charAt(i) & 0xFF);
                return Optional.of(new Diagnostic(range(i, i + 1), message));
            }
        }
        return Optional.empty();
    }

    /** Encodes an edited text in the way that this one was saved. */
    public byte[] encode(String edited) {
        String whole = marked ? BYTE_ORDER_MARK + edited : edited;
        return charset.equals(UTF_8) ? Utf8.encode(whole) : whole.getBytes(charset);
    }

    int lineOf(int offset) {
        int found = Arrays.binarySearch(lineStarts(), offset);
        return found >= 0 ? found + 1 : -found - 1;
    }

    int startOfLine(int line) {
        return lineStarts()[line - 1];
    }

    private int[] lineStarts() {
        int[] starts = lineStarts;
        if (starts == null) {
            starts = IntStream.rangeClosed(0, text.length())
                    .filter(i -> i == 0 || text.charAt(i - 1) == '\n')
                    .toArray();
            lineStarts = starts;
        }
        return starts;
    }

    private static boolean isStrayByte(String text, int index) {
        return Character.isLowSurrogate(text.charAt(index))
                && (index == 0 || !Character.isHighSurrogate(text.charAt(index - 1)));
    }

    private static void requireSize(String name, int size) {
        if (size <= Limits.FILE_BYTES) return;
        throw new HclException(
                new Source(name, "", UTF_8).range(0, 0),
                "The file is larger than the limit of " + (Limits.FILE_BYTES >> 20) + " MiB.");
    }

    /** With no mark, UTF-16 shows in the zero byte of its first character. */
    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 2) return UTF_8;
        int first = bytes[0] & 0xFF;
        int second = bytes[1] & 0xFF;
        if ((first == 0xFF && second == 0xFE) || (first != 0 && second == 0)) return UTF_16LE;
        if ((first == 0xFE && second == 0xFF) || (first == 0 && second != 0)) return UTF_16BE;
        return UTF_8;
    }

    @Override
    public String toString() {
        return name;
    }
}
