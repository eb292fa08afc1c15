package dev.caravan.node.session;

import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.Peer;
import dev.caravan.protocol.Transport;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The servers that a node may talk to, of which it uses one until that fails. Safe for any thread. */
public final class Servers implements AutoCloseable {
    private final @Nullable Peer only;
    private final Function<String, Peer> dial;
    private List<String> configured;
    private List<String> learned = List.of();
    private List<String> discovered = List.of();
    private int turn = ThreadLocalRandom.current().nextInt(1 << 16);
    private @Nullable Peer current;

    private Servers(@Nullable Peer only, Function<String, Peer> dial, List<String> configured) {
        this.dial = dial;
        this.only = only;
        this.configured = List.copyOf(configured);
    }

    /** Starts from these {@code host:port} addresses, and learns of further servers from them. */
    public static Servers at(Transport transport, List<String> addresses) {
        return new Servers(null, transport::ownServer, addresses);
    }

    /** Always this one, such as the server in the same process. The caller keeps the duty to close it. */
    public static Servers only(Peer peer) {
        return new Servers(peer, _ -> peer, List.of());
    }

    /** The server in use. Streams opened on it share the session's connection. */
    public synchronized Peer current() throws IOException {
        if (only != null) return only;
        if (current == null) {
            List<String> all = addresses();
            if (all.isEmpty()) throw new IOException("no servers are known: set client.servers");
            current = dial.apply(all.get(Math.floorMod(turn, all.size())));
        }
        return current;
    }

    /** A stream to the server in use or, if that cannot be reached, to the first other that can. */
    public MessageStream open(String stream) throws IOException {
        for (int left = addresses().size() - 1; ; left--) {
            Peer peer = current();
            try {
                return peer.open(stream);
            } catch (IOException e) {
                if (left <= 0) throw e;
                moveOnFrom(peer);
            }
        }
    }

    private synchronized void moveOnFrom(Peer failed) {
        if (failed.equals(current)) moveOn();
    }

    public synchronized List<String> addresses() {
        return Stream.of(configured, learned, discovered)
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    /** Replaces the known addresses. A session that works carries on. */
    public synchronized void replace(List<String> addresses) {
        configured = List.copyOf(addresses);
        learned = List.of();
        discovered = List.of();
    }

    /** Also tries these, which were found in Consul, in place of those found before. */
    public synchronized void discover(List<String> addresses) {
        discovered = List.copyOf(addresses);
    }

    synchronized void learn(List<String> addresses) {
        if (!addresses.isEmpty()) learned = List.copyOf(addresses);
    }

    /** Drops the connection, so that the next use dials another server. */
    synchronized void moveOn() {
        if (current != null) current.close();
        current = null;
        turn++;
    }

    @Override
    public void close() {
        moveOn();
    }
}
