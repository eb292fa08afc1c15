package dev.caravan.integrations.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;

/**
 * Another program's reply, of any status.
 *
 * @param headers by their names in lower case
 */
public record Response(int status, Map<String, String> headers, byte[] body) {
    /** Empty if there is none. */
    public String header(String name) {
        return headers.getOrDefault(name.toLowerCase(Locale.ROOT), "");
    }

    public String text() {
        return new String(body, UTF_8);
    }

    public Document json() throws IOException {
        return Document.parse(body);
    }

    /** Itself, if its status is 2xx. */
    public Response successful() throws StatusException {
        if (status / 100 == 2) return this;
        throw new StatusException(this);
    }
}
