package dev.caravan.model.service;

import dev.caravan.model.Id;
import dev.caravan.model.codec.OmitEmpty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entry in the catalog. It is derived from its allocation, so there is nothing to deregister.
 *
 * @param checkStatus null if it has no checks and its node is connected
 */
public record ServiceRegistration(
        String id,
        String serviceName,
        String namespace,
        Id nodeId,
        String datacenter,
        String jobId,
        Id allocId,
        List<String> tags,
        String address,
        int port,
        @OmitEmpty @Nullable CheckStatus checkStatus,
        long createIndex,
        long modifyIndex) {

    /**
     * Picks {@code count} instances by rendezvous hashing: one key always gets the same, different keys spread evenly,
     * and the loss of an instance moves only the keys that had it.
     */
    public static List<ServiceRegistration> choose(List<ServiceRegistration> instances, int count, String key) {
        return instances.stream()
                .map(instance -> Map.entry(instance.weightFor(key), instance))
                .sorted(Map.Entry.comparingByKey())
                .limit(count)
                .map(Map.Entry::getValue)
                .toList();
    }

    public boolean isPassing() {
        return CheckStatus.passes(checkStatus);
    }

    private Id weightFor(String key) {
        return Id.hashOf(key + "|" + id);
    }
}
