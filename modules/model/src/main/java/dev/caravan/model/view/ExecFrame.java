package dev.caravan.model.view;

import dev.caravan.model.Bytes;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.OmitEmpty;
import org.jspecify.annotations.Nullable;

/** One message, in either direction, of the WebSocket that runs a command in a task. An empty one is a heartbeat. */
public record ExecFrame(
        @Json("stdin") @OmitEmpty @Nullable Chunk stdin,
        @Json("tty_size") @OmitEmpty @Nullable Size size,
        @Json("stdout") @OmitEmpty @Nullable Chunk stdout,
        @Json("stderr") @OmitEmpty @Nullable Chunk stderr,
        @Json("exited") @OmitEmpty boolean exited,
        @Json("result") @OmitEmpty @Nullable Result result) {
    public static final ExecFrame HEARTBEAT = new ExecFrame(null, null, null, null, false, null);

    /** Part of a stream, or its end. */
    public record Chunk(
            @Json("data") @OmitEmpty Bytes data,
            @Json("close") @OmitEmpty boolean close) {
        public static final Chunk END = new Chunk(Bytes.EMPTY, true);

        public static Chunk of(byte[] bytes, int offset, int length) {
            return new Chunk(Bytes.copyOf(bytes, offset, length), false);
        }
    }

    /** Of the terminal, in characters. */
    public record Size(
            @Json("height") int height, @Json("width") int width) {}

    public record Result(@Json("exit_code") int exitCode) {}

    public static ExecFrame ofStdin(Chunk chunk) {
        return new ExecFrame(chunk, null, null, null, false, null);
    }

    public static ExecFrame ofSize(int height, int width) {
        return new ExecFrame(null, new Size(height, width), null, null, false, null);
    }

    public static ExecFrame ofStdout(Chunk chunk) {
        return new ExecFrame(null, null, chunk, null, false, null);
    }

    public static ExecFrame ofStderr(Chunk chunk) {
        return new ExecFrame(null, null, null, chunk, false, null);
    }

    public static ExecFrame ofExit(int code) {
        return new ExecFrame(null, null, null, null, true, new Result(code));
    }
}
