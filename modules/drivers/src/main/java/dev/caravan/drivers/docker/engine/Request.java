package dev.caravan.drivers.docker.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.codec.JsonCodec;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request to an engine. Paths name no API version, so every engine answers in its own. */
public record Request(
        String method,
        String target,
        List<String> headers,
        byte @Nullable [] json,
        @Nullable Path archive) {
    public static Request get(String... path) {
        return of("GET", path);
    }

    public static Request post(String... path) {
        return of("POST", path);
    }

    public static Request delete(String... path) {
        return of("DELETE", path);
    }

    public Request query(String name, Object value) {
        String pair = (target.contains("?") ? "&" : "?") + name + "=" + escape(value.toString());
        return new Request(method, target + pair, headers, json, archive);
    }

    public Request header(String name, String value) {
        List<String> more =
                Stream.concat(headers.stream(), Stream.of(name + ": " + value)).toList();
        return new Request(method, target, more, json, archive);
    }

    public Request body(Map<String, ?> body) {
        return new Request(method, target, headers, JsonCodec.write(body), null)
                .header("Content-Type", "application/json");
    }

    public Request body(Path tar) {
        return new Request(method, target, headers, null, tar).header("Content-Type", "application/x-tar");
    }

    private static Request of(String method, String... path) {
        String target = Stream.of(path).map(Request::escape).collect(Collectors.joining("/", "/", ""));
        return new Request(method, target, List.of(), null, null);
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
