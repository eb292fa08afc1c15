package dev.caravan.cluster.gossip;

import static java.util.stream.Collectors.toSet;

import dev.caravan.cluster.gossip.Rumor.Presence;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who is known, and when each was last heard of. A server has failed once its beat has stopped rising by every path, so
 * one broken link condemns nobody. Merging is by version alone, so all tables come to agree. Safe for any thread.
 */
final class MemberTable {
    private static final Logger LOG = LoggerFactory.getLogger(MemberTable.class);

    static final Duration FAILED_AFTER = Duration.ofSeconds(6);
    private static final Duration FORGOTTEN_AFTER = Duration.ofDays(3);

    /** A longer gap between rounds means that this process was paused, and says nothing about the others. */
    private static final long PAUSE_MILLIS = 3000;

    private record Entry(Rumor rumor, long heardAt) {}

    private final LongSupplier millis;
    private final Map<String, Entry> others = new TreeMap<>();
    private final Set<String> reportedClashes = new HashSet<>();
    private Rumor self;
    private long lastRound;

    /** @param millis a clock that only moves forward */
    MemberTable(Advertisement about, long incarnation, LongSupplier millis) {
        this.millis = millis;
        self = new Rumor(about, incarnation, 0, Presence.PRESENT, 0);
        lastRound = millis.getAsLong();
    }

    synchronized void beat() {
        long now = now();
        lastRound = now;
        self = new Rumor(self.about(), self.incarnation(), self.beat() + 1, self.presence(), 0);
        others.values().removeIf(entry -> now - entry.heardAt > FORGOTTEN_AFTER.toMillis());
    }

    /** The first is this server's own. */
    synchronized List<Rumor> rumors() {
        long now = now();
        return Stream.concat(
                        Stream.of(self), others.values().stream().map(entry -> entry.rumor.aged(now - entry.heardAt)))
                .toList();
    }

    synchronized void merge(List<Rumor> rumors) {
        long now = now();
        for (Rumor rumor : rumors) {
            if (rumor.ageMillis() > FORGOTTEN_AFTER.toMillis()) continue;
            Entry heard = new Entry(rumor, now - Math.max(0, rumor.ageMillis()));
            if (rumor.about().name().equals(self.about().name())) hearOfSelf(heard, now);
            else hearOfAnother(heard, now);
        }
    }

    private void hearOfSelf(Entry heard, long now) {
        if (isImpostor(new Entry(self, now), heard, now) || !heard.rumor.supersedes(self)) return;
        self = new Rumor(self.about(), heard.rumor.incarnation() + 1, 0, self.presence(), 0);
    }

    private void hearOfAnother(Entry heard, long now) {
        Entry known = others.get(heard.rumor.about().name());
        if (known != null && (isImpostor(known, heard, now) || !heard.rumor.supersedes(known.rumor))) return;
        others.put(heard.rumor.about().name(), heard);
    }

    /** While two live servers claim one name, it stays with the one that was known first. */
    private boolean isImpostor(Entry known, Entry heard, long now) {
        Advertisement first = known.rumor.about();
        Advertisement second = heard.rumor.about();
        boolean clash = !first.id().equals(second.id())
                && !first.gossip().equals(second.gossip())
                && statusOf(known, now) == KnownServer.Status.ALIVE
                && statusOf(heard, now) == KnownServer.Status.ALIVE;
        if (clash && reportedClashes.add(first.name())) {
            LOG.error(
                    "the servers at {} and {} are both named {}: give each a name of its own",
                    first.gossip(),
                    second.gossip(),
                    first.name());
        }
        return clash;
    }

    synchronized void leave() {
        self = self.with(Presence.LEFT);
    }

    /** A server that is in fact alive contradicts this with its next beat. */
    synchronized void forceLeave(String name, boolean forget) {
        others.computeIfPresent(name, (_, entry) -> {
            Rumor gone = entry.rumor.with(forget ? Presence.FORGOTTEN : Presence.LEFT);
            return gone.supersedes(entry.rumor) ? new Entry(gone, entry.heardAt) : entry;
        });
    }

    /** This server too, in the order of their names. */
    synchronized List<KnownServer> servers() {
        long now = now();
        return Stream.concat(Stream.of(new Entry(self, now)), others.values().stream())
                .filter(entry -> entry.rumor.presence() != Presence.FORGOTTEN)
                .map(entry -> new KnownServer(
                        entry.rumor.about(), statusOf(entry, now), Duration.ofMillis(now - entry.heardAt)))
                .sorted(Comparator.comparing(server -> server.about().name()))
                .toList();
    }

    /** Those that left and are no longer listed still count, so that the leader removes them. */
    synchronized Set<String> idsThatLeft() {
        return others.values().stream()
                .filter(entry -> entry.rumor.presence() != Presence.PRESENT)
                .map(entry -> entry.rumor.about().id())
                .collect(toSet());
    }

    private static KnownServer.Status statusOf(Entry entry, long now) {
        if (entry.rumor.presence() != Presence.PRESENT) return KnownServer.Status.LEFT;
        return now - entry.heardAt > FAILED_AFTER.toMillis() ? KnownServer.Status.FAILED : KnownServer.Status.ALIVE;
    }

    private long now() {
        long now = millis.getAsLong();
        long gap = now - lastRound;
        if (gap > PAUSE_MILLIS) {
            others.replaceAll((_, entry) -> new Entry(entry.rumor, Math.min(now, entry.heardAt + gap)));
            lastRound = now;
        }
        return now;
    }
}
