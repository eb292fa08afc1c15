package dev.caravan.integrations.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.codec.JsonCodec;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A request to another program. Its methods return changed copies. */
public record Call(
        String method, String target, Map<String, String> headers, byte @Nullable [] body, Duration timeout) {
    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(30);

    /** @param path as it reads: all in it but the slashes is escaped */
    public static Call of(String method, String path) {
        return new Call(method, escape(path).replace("%2F", "/"), Map.of(), null, USUAL_TIMEOUT);
    }

    public static Call get(String path) {
        return of("GET", path);
    }

    public static Call put(String path) {
        return of("PUT", path);
    }

    public static Call post(String path) {
        return of("POST", path);
    }

    public static Call delete(String path) {
        return of("DELETE", path);
    }

    /** An empty value leaves the parameter out. */
    public Call query(String name, Object value) {
        if (value.toString().isEmpty()) return this;
        String pair = (target.contains("?") ? "&" : "?") + escape(name) + "=" + escape(value.toString());
        return new Call(method, target + pair, headers, body, timeout);
    }

    /** An empty value leaves the header out. */
    public Call header(String name, String value) {
        if (value.isEmpty()) return this;
        var more = new TreeMap<>(headers);
        more.put(name, value);
        return new Call(method, target, more, body, timeout);
    }

    /** @param value a record of the model's kind, or a tree of maps and lists */
    public Call json(Object value) {
        return new Call(method, target, headers, JsonCodec.write(value), timeout);
    }

    /** The time for the whole exchange. */
    public Call within(Duration limit) {
        return new Call(method, target, headers, body, limit);
    }

    /** Leaves out the query, the headers and the body, which may hold secrets. */
    @Override
    public String toString() {
        return method + " " + target.split("\\?", 2)[0];
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
