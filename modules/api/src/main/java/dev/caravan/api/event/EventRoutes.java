package dev.caravan.api.event;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Route;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.server.Server;
import dev.caravan.state.Changes;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Streams events, one line of JSON for each command. */
public record EventRoutes(Server server) {
    /** An empty object this often keeps proxies from hanging up, and shows when the reader has. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);

    private record Frame(long index, List<Event> events) {}

    public List<Route> routes() {
        return List.of(Route.get(
                "/v1/event/stream", request -> Subscription.of(request).isAllowed(), request -> {
                    if (server.settings().eventBufferSize() == 0)
                        throw HttpError.badRequest("this server's event stream is off: see enable_event_broker");
                    Subscription subscription = Subscription.of(request);
                    long first = request.number("index", 0);
                    // As in Nomad, a stream that asks for more than is kept starts with the oldest.
                    long seen = first > 0
                            ? Math.max(first - 1, server.events().droppedUpTo())
                            : server.state().index();
                    return Reply.live(Reply.JSON, out -> stream(subscription, seen, out));
                }));
    }

    private void stream(Subscription subscription, long start, OutputStream out)
            throws IOException, InterruptedException {
        writeLine(Map.of(), out);
        Instant lastLine = Instant.now();
        long seen = start;
        while (true) {
            out.flush();
            List<Changes> commands =
                    server.events().after(seen, Duration.between(Instant.now(), lastLine.plus(HEARTBEAT)));

            // What the token may see can have changed with these very commands.
            if (!subscription.request().isPermitted()) return;
            for (Changes changes : commands) {
                seen = changes.index();
                List<Event> events = Event.of(changes, subscription);
                if (events.isEmpty()) continue;
                writeLine(new Frame(seen, events), out);
                lastLine = Instant.now();
            }
            if (Instant.now().isBefore(lastLine.plus(HEARTBEAT))) continue;
            writeLine(Map.of(), out);
            lastLine = Instant.now();
        }
    }

    private static void writeLine(Object value, OutputStream out) throws IOException {
        out.write(JsonCodec.write(value));
        out.write('\n');
    }
}
