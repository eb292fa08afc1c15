package dev.caravan.cluster.gossip;

import dev.caravan.text.HostPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How the servers of all regions learn of each other, and of each other's failures. Every second, each swaps its whole
 * table with a few others, which is cheap for the tens of servers that there are. Safe for any thread.
 */
public final class Gossip implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Gossip.class);
    private static final Duration ROUND = Duration.ofSeconds(1);
    private static final int FAN_OUT = 3;

    /** @param failures for each address that did not answer, why */
    public record Joined(int servers, int others, List<String> failures) {}

    private final Advertisement self;
    private final MemberTable table;
    private final SharedKeyring keyring;
    private final GossipWire wire;
    private final Acquaintances acquaintances;
    private final Thread rounds = Thread.ofVirtual().name("gossip").unstarted(this::keepGossiping);
    private final Map<String, KnownServer.Status> logged = new HashMap<>();

    /**
     * @param folder keeps the keys, and the addresses by which a restarted server finds the others
     * @param key in base64, or empty for gossip in the clear
     */
    public Gossip(Advertisement self, HostPort bind, Path folder, String key) throws IOException {
        this.self = self;
        table = new MemberTable(
                self, System.currentTimeMillis(), () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
        GossipKeys keys = GossipKeys.open(folder.resolve("serf.keyring"), key);
        acquaintances = new Acquaintances(folder.resolve("known-servers.json"));
        wire = new GossipWire(bind, keys);
        keyring = new SharedKeyring(keys, wire, () -> others(KnownServer.Status.ALIVE));
    }

    public void start() {
        wire.serve(this::answer);
        rounds.start();
    }

    public Advertisement self() {
        return self;
    }

    /** Of all regions, this server too, in the order of their names. */
    public List<KnownServer> servers() {
        return table.servers();
    }

    public Set<String> idsThatLeft() {
        return table.idsThatLeft();
    }

    public SharedKeyring keyring() {
        return keyring;
    }

    /** A name stands for every address that it has. */
    public Joined join(List<HostPort> endpoints) {
        List<String> failures = new CopyOnWriteArrayList<>();
        List<HostPort> resolved = new ArrayList<>();
        for (HostPort endpoint : endpoints) {
            try {
                for (InetAddress address : InetAddress.getAllByName(endpoint.host())) {
                    resolved.add(new HostPort(address.getHostAddress(), endpoint.port()));
                }
            } catch (UnknownHostException _) {
                failures.add("cannot join " + endpoint + ": unknown host");
            }
        }
        List<Advertisement> reached = new CopyOnWriteArrayList<>();
        atOnce(resolved, endpoint -> {
            try {
                Advertisement other = swapWith(endpoint);
                if (other.name().equals(self.name()) && !other.id().equals(self.id())) {
                    throw new IOException("it is named " + self.name() + " too");
                }
                reached.add(other);
            } catch (IOException e) {
                failures.add("cannot join " + endpoint + ": " + e.getMessage());
            }
        });
        Thread.startVirtualThread(this::tellAll);
        int others = (int)
                reached.stream().filter(other -> !other.id().equals(self.id())).count();
        return new Joined(reached.size(), others, List.copyOf(failures));
    }

    /** @param comeBack whether the next start looks for the same servers */
    public void leave(boolean comeBack) {
        table.leave();
        if (!comeBack) acquaintances.forgetForGood();
        tellAll();
    }

    /** @param forget takes it off the list too */
    public void forceLeave(String name, boolean forget) {
        table.forceLeave(name, forget);
        Thread.startVirtualThread(this::tellAll);
    }

    private GossipWire.Answer answer(GossipWire.Request request) {
        if (request.change() != null) return keyring.answer(request.change(), request.key());
        table.merge(request.rumors());
        return new GossipWire.Answer(table.rumors(), List.of(), "");
    }

    private void keepGossiping() {
        try {
            while (true) {
                table.beat();
                noteChanges();
                // No round waits for its answers, so that a frozen server delays no beat.
                partners().forEach(partner -> Thread.startVirtualThread(() -> swapQuietly(partner)));
                Thread.sleep(ROUND);
            }
        } catch (InterruptedException _) {
            // Closed.
        }
    }

    /** One that has failed is tried too, so that the halves of a partition find each other again. */
    private List<HostPort> partners() {
        List<HostPort> partners = new ArrayList<>(someOf(others(KnownServer.Status.ALIVE), FAN_OUT));
        if (partners.isEmpty()) partners.addAll(acquaintances.list());
        partners.addAll(someOf(others(KnownServer.Status.FAILED), 1));
        return partners.stream().distinct().toList();
    }

    private static List<HostPort> someOf(List<Advertisement> servers, int count) {
        List<Advertisement> shuffled = new ArrayList<>(servers);
        Collections.shuffle(shuffled, ThreadLocalRandom.current());
        return shuffled.stream().limit(count).map(Advertisement::gossip).toList();
    }

    private void noteChanges() {
        Map<String, KnownServer.Status> before = Map.copyOf(logged);
        logged.clear();
        List<HostPort> present = new ArrayList<>();
        for (KnownServer server : table.servers()) {
            String name = server.about().name();
            if (name.equals(self.name())) continue;
            logged.put(name, server.status());
            if (server.status() != KnownServer.Status.LEFT)
                present.add(server.about().gossip());
            if (before.get(name) == server.status()) continue;
            switch (server.status()) {
                case ALIVE ->
                    LOG.info("server {} is alive at {}", name, server.about().gossip());
                case FAILED -> LOG.warn("server {} has failed", name);
                case LEFT -> LOG.info("server {} has left", name);
            }
        }
        if (!logged.isEmpty()) acquaintances.remember(present);
    }

    private List<Advertisement> others(KnownServer.Status status) {
        return table.servers().stream()
                .filter(server ->
                        server.status() == status && !server.about().name().equals(self.name()))
                .map(KnownServer::about)
                .toList();
    }

    private void tellAll() {
        atOnce(others(KnownServer.Status.ALIVE), other -> swapQuietly(other.gossip()));
    }

    private void swapQuietly(HostPort other) {
        try {
            swapWith(other);
        } catch (IOException e) {
            LOG.trace("no gossip with {}: {}", other, e.getMessage());
        }
    }

    private Advertisement swapWith(HostPort other) throws IOException {
        List<Rumor> theirs = wire.ask(other, new GossipWire.Request(table.rumors(), null, ""))
                .rumors();
        if (theirs.isEmpty()) throw new IOException("it did not say who it is");
        table.merge(theirs);
        return theirs.getFirst().about();
    }

    static <T> void atOnce(List<T> items, Consumer<T> action) {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            items.forEach(item -> threads.execute(() -> action.accept(item)));
        }
    }

    @Override
    public void close() throws IOException {
        rounds.interrupt();
        wire.close();
    }
}
