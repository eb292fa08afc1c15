package dev.caravan.api.event;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Request;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The topics, keys and namespace that a reader of the event stream asks for. */
record Subscription(Request request, Map<String, Set<String>> keysByTopic) {
    private static final String ANY = "*";

    static Subscription of(Request request) {
        Map<String, Set<String>> keys = new HashMap<>();
        for (String topic : request.query().getOrDefault("topic", List.of(ANY))) {
            String[] parts = topic.split(":", -1);
            if (parts.length > 2)
                throw HttpError.badRequest("Invalid topic \"" + topic + "\": write Topic or Topic:key");
            keys.computeIfAbsent(parts[0], _ -> new HashSet<>()).add(parts.length == 2 ? parts[1] : ANY);
        }
        return new Subscription(request, keys);
    }

    boolean includes(String topic, String key, String namespace, List<String> filterKeys) {
        if (!namespace.isEmpty() && !request.covers(namespace)) return false;
        return Stream.of(topic, ANY)
                .map(name -> keysByTopic.getOrDefault(name, Set.of()))
                .anyMatch(keys -> keys.contains(ANY)
                        || keys.contains(key)
                        || filterKeys.stream().anyMatch(keys::contains));
    }
}
