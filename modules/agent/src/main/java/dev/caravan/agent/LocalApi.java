package dev.caravan.agent;

import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Router;
import dev.caravan.model.Bytes;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Calls the agent's own API with no connection. On a client, the API hands the call to a server. */
record LocalApi(Router router) {
    <T> T get(String path, Class<T> type) throws IOException, InterruptedException {
        return JsonCodec.read(
                type, call("GET", segments(path), Map.of(), Bytes.EMPTY).successfulBody());
    }

    <T> T put(String path, Object body, Class<T> type) throws IOException, InterruptedException {
        return JsonCodec.read(
                type,
                call("PUT", segments(path), Map.of(), Bytes.copyOf(JsonCodec.write(body)))
                        .successfulBody());
    }

    /** Repeats a blocking query until its body holds what is looked for. */
    <T> T watch(List<String> path, String namespace, Function<byte[], Optional<T>> look)
            throws IOException, InterruptedException {
        for (String index = "0"; ; ) {
            Reply reply =
                    call("GET", path, Map.of("namespace", List.of(namespace), "index", List.of(index)), Bytes.EMPTY);
            Optional<T> found = look.apply(reply.successfulBody());
            if (found.isPresent()) return found.get();
            index = reply.headers().getOrDefault("X-Nomad-Index", index);
        }
    }

    private Reply call(String method, List<String> path, Map<String, List<String>> query, Bytes body)
            throws InterruptedException {
        return router.handle(new Request(method, path, query, Map.of(), body, Map.of()));
    }

    private static List<String> segments(String path) {
        return List.of(path.substring(1).split("/", -1));
    }
}
