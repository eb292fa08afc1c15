package dev.caravan.cluster;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Where each server takes RPC. What is known now comes before what the log once stored, so a server may move. */
final class AddressBook {
    private final Map<String, String> stored = new ConcurrentHashMap<>();
    private final Map<String, String> located = new ConcurrentHashMap<>();

    void store(String id, String address) {
        stored.put(id, address);
    }

    void locate(String id, String address) {
        located.put(id, address);
    }

    Optional<String> of(String id) {
        return Optional.ofNullable(located.getOrDefault(id, stored.get(id)));
    }
}
