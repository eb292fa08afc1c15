package dev.caravan.cli.alloc;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.model.Bytes;
import dev.caravan.model.codec.JsonCodec;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.LongFunction;

/** The flags that say which part of a log or a file to print, and the reading of its frames. */
public final class Tail {
    private record Frame(Bytes data) {}

    private static final int DEFAULT_LINES = 10;
    private static final long GUESSED_LINE_BYTES = 256;

    private final Option<Boolean> follow;
    private final Option<Boolean> tail;
    private final Option<Integer> lines;
    private final Option<Long> bytes;

    Tail(Options options) {
        follow = options.flag("f", "Keep printing what is added.");
        tail = options.flag(
                "tail", "Begin near the end: " + DEFAULT_LINES + " lines before it, unless -n or -c is given.");
        lines = options.smallNumber("n", "lines", "Begin this many lines before the end.");
        bytes = options.number("c", "bytes", "Begin this many bytes before the end.");
    }

    boolean follows() {
        return follow.get();
    }

    boolean startsNearEnd() {
        lines.excludes(bytes);
        return tail.get() || lines.isGiven() || bytes.isGiven();
    }

    /**
     * The end that was asked for.
     *
     * @param lastBytes reads at most so many bytes from the end
     */
    byte[] read(LongFunction<byte[]> lastBytes) {
        if (bytes.isGiven()) return bytes.get() == 0 ? new byte[0] : lastBytes.apply(bytes.get());
        return lastLines(lines.orElse(DEFAULT_LINES), lastBytes);
    }

    /** The API counts in bytes, so this reads ever more of them until the lines are whole. */
    static byte[] lastLines(int count, LongFunction<byte[]> lastBytes) {
        if (count == 0) return new byte[0];
        for (long size = count * GUESSED_LINE_BYTES; ; size *= 4) {
            byte[] end = lastBytes.apply(size);
            int found = 0;
            for (int i = end.length - 2; i >= 0; i--) {
                if (end[i] == '\n' && ++found == count) return Arrays.copyOfRange(end, i + 1, end.length);
            }
            if (end.length < size) return end;
        }
    }

    public static void copyFrames(Call stream, Consumer<byte[]> sink) {
        stream.stream(body -> JsonCodec.readEach(
                Frame.class, body, frame -> sink.accept(frame.data().toArray())));
    }
}
