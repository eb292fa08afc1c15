package dev.caravan.drivers.docker.engine;

import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Docker engine. It keeps no connection between requests, and is safe for any thread. */
public record Engine(Endpoint endpoint) {
    private static final Duration USUAL_PATIENCE = Duration.ofMinutes(5);

    public Document call(Request request) throws IOException {
        return call(request, USUAL_PATIENCE);
    }

    /** {@code patience} is null to wait for ever. */
    public Document call(Request request, @Nullable Duration patience) throws IOException {
        try (Exchange exchange = open(request, patience, false)) {
            try {
                return Document.parse(exchange.input().readAllBytes());
            } catch (IOException e) {
                throw exchange.explain(e);
            }
        }
    }

    /** Nothing if there is no such thing. */
    public Optional<Document> find(Request request) throws IOException {
        try {
            return Optional.of(call(request));
        } catch (EngineException e) {
            if (e.isNotFound()) return Optional.empty();
            throw e;
        }
    }

    /** Opens a reply that goes on for as long as it likes, once it has begun within {@code patience}. */
    public Exchange stream(Request request, @Nullable Duration patience) throws IOException {
        Exchange exchange = open(request, patience, false);
        exchange.closeAfter(null);
        return exchange;
    }

    /** Opens a stream in both directions. */
    public Exchange attach(Request request) throws IOException {
        Exchange exchange = open(request, USUAL_PATIENCE, true);
        exchange.closeAfter(null);
        return exchange;
    }

    private Exchange open(Request request, @Nullable Duration patience, boolean takeOver) throws IOException {
        Exchange exchange;
        try {
            exchange = new Exchange(endpoint.connect());
        } catch (IOException e) {
            throw new IOException("cannot reach the Docker engine at " + endpoint + ": " + e.getMessage(), e);
        }
        try {
            exchange.closeAfter(patience);
            exchange.send(request, endpoint.authority(), takeOver);
            exchange.awaitReply();
            return exchange;
        } catch (IOException e) {
            exchange.close();
            throw exchange.explain(e);
        }
    }
}
