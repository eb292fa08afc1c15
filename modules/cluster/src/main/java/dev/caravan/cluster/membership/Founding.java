package dev.caravan.cluster.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cluster.Enrolment;
import dev.caravan.cluster.Member;
import dev.caravan.cluster.RaftLog;
import dev.caravan.cluster.gossip.Advertisement;
import dev.caravan.protocol.MessageStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a new server into a cluster: the one that its region has, or else a new one, once {@code bootstrap_expect}
 * servers have met. The one with the lowest ID founds it, and first needs each cofounder's promise to found no other. So
 * however gossip spreads, no server counts towards two clusters.
 */
final class Founding {
    private static final Logger LOG = LoggerFactory.getLogger(Founding.class);
    static final String STREAM = "cluster.promise";
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(3);

    /** Far longer than a founder takes between asking and founding. */
    private static final Duration PROMISE_LASTS = Duration.ofSeconds(20);

    private final RaftLog log;
    private final Advertisement self;
    private final Connections connections;
    private String promisedTo = "";
    private long promisedAt;
    private String lastWarning = "";
    private List<String> awaited = List.of();

    Founding(RaftLog log, Advertisement self, Connections connections) {
        this.log = log;
        this.self = self;
        this.connections = connections;
    }

    /** @param others the live servers of the region, of which those that answered have a report */
    void step(List<Advertisement> others, Map<String, Report> reports) throws IOException {
        Optional<Enrolment> existing = reports.values().stream()
                .sorted(Comparator.comparing(report -> report.lastContact() == null))
                .map(Report::enrolment)
                .filter(Objects::nonNull)
                .findFirst();
        if (existing.isPresent()) {
            LOG.info("joining the cluster of region {}", self.region());
            log.enrol(existing.get());
        } else if (self.expect() > 1 && allAnswered(others, reports)) {
            tryToFound(others.stream().filter(other -> other.expect() > 0).toList());
        }
    }

    /** One that is slow to answer may belong to a cluster, beside which no second must be founded. */
    private boolean allAnswered(List<Advertisement> others, Map<String, Report> reports) {
        List<String> silent = others.stream()
                .filter(other -> !reports.containsKey(other.id()))
                .map(other -> other.name() + " at " + other.rpc())
                .toList();
        if (!silent.isEmpty() && !silent.equals(awaited))
            LOG.info("no cluster is founded until these servers answer: {}", silent);
        awaited = silent;
        return silent.isEmpty();
    }

    private void tryToFound(List<Advertisement> others) throws IOException {
        for (Advertisement other : others) {
            if (other.expect() == self.expect()) continue;
            String warning = "no cluster is founded while bootstrap_expect is %d here and %d on %s"
                    .formatted(self.expect(), other.expect(), other.name());
            if (!warning.equals(lastWarning)) LOG.error(warning);
            lastWarning = warning;
            return;
        }
        if (others.size() + 1 < self.expect()
                || others.stream().anyMatch(other -> other.id().compareTo(self.id()) < 0)) return;
        long began = System.nanoTime();
        if (!promise(self.id()) || !others.stream().allMatch(this::promises)) return;
        if (System.nanoTime() - began > PROMISE_LASTS.toNanos() / 2) return;
        List<Member> founders = Stream.concat(Stream.of(self), others.stream())
                .map(founder -> new Member(founder.id(), founder.rpc().toString(), true))
                .toList();
        LOG.info(
                "founding the cluster of region {} with {}",
                self.region(),
                others.stream().map(Advertisement::name).toList());
        log.enrol(new Enrolment(self.id(), founders));
    }

    private boolean promises(Advertisement other) {
        try (MessageStream stream = connections.open(self.region(), other.rpc().toString(), STREAM)) {
            stream.send(self.id().getBytes(UTF_8));
            return stream.receive(REPLY_TIMEOUT) != null;
        } catch (IOException e) {
            LOG.debug("{} gave no promise: {}", other.name(), e.getMessage());
            return false;
        }
    }

    void answer(MessageStream stream) throws IOException {
        byte[] founder = stream.receive(REPLY_TIMEOUT);
        if (founder != null && promise(new String(founder, UTF_8))) stream.send(new byte[0]);
    }

    private synchronized boolean promise(String founder) {
        boolean isBound = !promisedTo.isEmpty() && System.nanoTime() - promisedAt < PROMISE_LASTS.toNanos();
        if (log.enrolment().isPresent() || (isBound && !promisedTo.equals(founder))) return false;
        promisedTo = founder;
        promisedAt = System.nanoTime();
        return true;
    }
}
