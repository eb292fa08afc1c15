package dev.caravan.cluster.gossip;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The gossip keys of every server that lives, in every region, which an operator changes together. Safe for any thread. */
public final class SharedKeyring {
    /**
     * @param keys how many servers hold each
     * @param failures by the name of the server
     */
    public record Census(Map<String, Integer> keys, int servers, Map<String, String> failures) {}

    private final GossipKeys own;
    private final GossipWire wire;
    private final Supplier<List<Advertisement>> liveOthers;

    SharedKeyring(GossipKeys own, GossipWire wire, Supplier<List<Advertisement>> liveOthers) {
        this.own = own;
        this.wire = wire;
        this.liveOthers = liveOthers;
    }

    /** With no keys, gossip is in the clear. */
    public boolean hasKeys() {
        return !own.list().isEmpty();
    }

    /** @throws IllegalArgumentException if this server cannot make the change, and then none has */
    public Census change(KeyChange change, String key) throws IOException {
        if (change == KeyChange.USE) requireEverywhere(GossipKeys.checked(key));
        own.change(change, key);
        Map<String, Integer> holders = new ConcurrentHashMap<>();
        Map<String, String> failures = new ConcurrentHashMap<>();
        own.list().forEach(held -> holders.put(held, 1));
        List<Advertisement> others = liveOthers.get();
        Gossip.atOnce(others, other -> {
            try {
                GossipWire.Answer answer = wire.ask(other.gossip(), new GossipWire.Request(List.of(), change, key));
                answer.keys().forEach(held -> holders.merge(held, 1, Integer::sum));
                if (!answer.refusal().isEmpty()) failures.put(other.name(), answer.refusal());
            } catch (IOException e) {
                failures.put(other.name(), String.valueOf(e.getMessage()));
            }
        });
        return new Census(new TreeMap<>(holders), others.size() + 1, new TreeMap<>(failures));
    }

    /** A server that lacked the key would be cut off by it. */
    private void requireEverywhere(String key) throws IOException {
        Census census = change(KeyChange.NONE, "");
        int holders = census.keys().getOrDefault(key, 0);
        if (holders < census.servers()) {
            throw new IllegalArgumentException(
                    "only %d of %d servers have the key: install it first".formatted(holders, census.servers()));
        }
    }

    /** This server's part in a change that another was asked for. */
    GossipWire.Answer answer(KeyChange change, String key) {
        try {
            own.change(change, key);
            return new GossipWire.Answer(List.of(), own.list(), "");
        } catch (IOException | IllegalArgumentException e) {
            return new GossipWire.Answer(List.of(), own.list(), String.valueOf(e.getMessage()));
        }
    }
}
