package dev.caravan.cli.client;

import dev.caravan.model.codec.JsonCodec;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A successful reply.
 *
 * @param index where a blocking query goes on from
 * @param nextToken empty on the last page
 */
public record Response(byte[] body, long index, String nextToken) {
    public <T> T as(Class<T> type) {
        return JsonCodec.read(type, body);
    }

    public <T> List<T> asList(Class<T> element) {
        return JsonCodec.readList(element, body);
    }

    /** Empty if the agent answered {@code null}. */
    public <T> Optional<T> asOptional(Class<T> type) {
        return isNull() ? Optional.empty() : Optional.of(as(type));
    }

    /** The whole reply as maps and lists, with the fields that no record of ours knows. */
    public @Nullable Object tree() {
        return isNull() ? null : as(Object.class);
    }

    private boolean isNull() {
        return body.length == 0 || body[0] == 'n';
    }
}
