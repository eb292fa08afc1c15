package dev.caravan.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.cli.output.CommandException;
import dev.caravan.model.Durations;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A request that is not sent yet. Sending throws {@link ApiException} or {@link UnreachableException}. */
public final class Call {
    /** Reads a reply as it arrives. */
    public interface BodyReader {
        void read(InputStream body) throws IOException;
    }

    private final Connection connection;
    private final String path;
    private final List<String> query;

    Call(Connection connection, String path, List<String> query) {
        this.connection = connection;
        this.path = path;
        this.query = query;
    }

    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Adds a query parameter, unless its value is null, empty or false. A list repeats it. */
    public Call with(String name, @Nullable Object value) {
        if (value == null || value.equals("") || value.equals(false)) return this;
        List<String> more = new ArrayList<>(query);
        for (Object one : value instanceof List<?> many ? many : List.of(value)) {
            more.add(name + "="
                    + escape(one instanceof Duration duration ? Durations.format(duration) : String.valueOf(one)));
        }
        return new Call(connection, path, more);
    }

    public Response get() {
        return send("GET", null);
    }

    public <T> T get(Class<T> type) {
        return get().as(type);
    }

    public <T> List<T> list(Class<T> element) {
        return get().asList(element);
    }

    /** Empty if there is no such thing. */
    public <T> Optional<T> find(Class<T> type) {
        return find().flatMap(response -> response.asOptional(type));
    }

    public Optional<Response> find() {
        try {
            return Optional.of(get());
        } catch (ApiException e) {
            if (e.status() == HttpURLConnection.HTTP_NOT_FOUND) return Optional.empty();
            throw e;
        }
    }

    /** Shows {@code done} the answer now and after each change, by blocking queries, until it accepts one. */
    public Response watch(Predicate<Response> done) {
        Response response = get();
        while (!done.test(response)) {
            response = with("index", Math.max(1, response.index())).get();
        }
        return response;
    }

    public Response put(Object body) {
        return send("PUT", JsonCodec.write(body));
    }

    public Response putBytes(byte[] body) {
        return send("PUT", body);
    }

    public Response put() {
        return put(Map.of());
    }

    public Response delete() {
        return send("DELETE", null);
    }

    public Response delete(Object body) {
        return send("DELETE", JsonCodec.write(body));
    }

    public void stream(BodyReader reader) {
        try (InputStream body = open("GET", null).getInputStream()) {
            reader.read(body);
        } catch (IOException e) {
            throw interrupted(e);
        } catch (UncheckedIOException e) {
            throw interrupted(requireNonNull(e.getCause()));
        }
    }

    /** Opens the route as a WebSocket. */
    public JsonSocket connect() {
        return connection.connect(target());
    }

    private String target() {
        return query.isEmpty() ? path : path + "?" + String.join("&", query);
    }

    private Response send(String method, byte @Nullable [] body) {
        try {
            HttpURLConnection reply = open(method, body);
            try (InputStream content = reply.getInputStream()) {
                return new Response(
                        content.readAllBytes(),
                        reply.getHeaderFieldLong("X-Nomad-Index", 0),
                        requireNonNullElse(reply.getHeaderField("X-Nomad-NextToken"), ""));
            }
        } catch (IOException e) {
            throw interrupted(e);
        }
    }

    private HttpURLConnection open(String method, byte @Nullable [] body) throws IOException {

        HttpURLConnection reply = connection.send(method, target(), Map.of(), body);
        if (reply.getResponseCode() / 100 == 2) return reply;
        try (InputStream refusal = Connection.bodyOf(reply)) {
            throw new ApiException(reply.getResponseCode(), new String(refusal.readAllBytes(), UTF_8));
        }
    }

    private CommandException interrupted(IOException cause) {
        return CommandException.cannot("read the reply from " + connection.address(), cause);
    }
}
