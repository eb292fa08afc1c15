package dev.caravan.node.files;

import dev.caravan.model.Bytes;
import dev.caravan.model.codec.OmitEmpty;

/**
 * A piece of a streamed file, as the API sends it.
 *
 * @param offset where in the file the data ends
 * @param fileEvent "file deleted", "file truncated" or empty
 */
public record Frame(
        @OmitEmpty long offset,
        @OmitEmpty Bytes data,
        @OmitEmpty String file,
        @OmitEmpty String fileEvent) {
    /** Sent after each quiet second, so that the writer notices a reader that has gone. In JSON it is {@code {}}. */
    public static final Frame HEARTBEAT = new Frame(0, Bytes.EMPTY, "", "");
}
