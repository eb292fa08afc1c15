package dev.caravan.cluster.membership;

import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.Peer;
import dev.caravan.protocol.Transport;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One connection to each server that has been spoken to. Safe for any thread. */
final class Connections implements AutoCloseable {
    private record Key(String region, String address) {}

    private final Transport transport;
    private final Map<Key, Peer> peers = new ConcurrentHashMap<>();

    Connections(Transport transport) {
        this.transport = transport;
    }

    MessageStream open(String region, String address, String stream) throws IOException {
        return peers.computeIfAbsent(new Key(region, address), _ -> transport.serverOf(region, address))
                .open(stream);
    }

    /** Fails the streams to every other server, which would otherwise wait on one that is frozen or cut off. */
    void keepOnly(Set<String> addresses) {
        peers.entrySet().removeIf(entry -> {
            if (addresses.contains(entry.getKey().address)) return false;
            entry.getValue().close();
            return true;
        });
    }

    @Override
    public void close() {
        keepOnly(Set.of());
    }
}
