package dev.caravan.cluster.membership;

import static java.util.stream.Collectors.toMap;

import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.CodecException;
import dev.caravan.protocol.MessageStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the region's servers for their {@link Report}s, and keeps the recent ones. Safe for any thread. */
final class Inquiries {
    private static final Logger LOG = LoggerFactory.getLogger(Inquiries.class);
    static final String STREAM = "cluster.report";
    private static final Duration PATIENCE = Duration.ofMillis(500);
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private record Answer(Report report, long nanos) {}

    private final Connections connections;
    private final String region;
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final Set<String> underWay = ConcurrentHashMap.newKeySet();

    Inquiries(Connections connections, String region) {
        this.connections = connections;
        this.region = region;
    }

    /** A slow answer is not waited for, but counts the next time. Both maps are by the server's ID. */
    Map<String, Report> ask(Map<String, String> addresses) throws InterruptedException {
        List<Thread> asking = new ArrayList<>();
        addresses.forEach((id, address) -> {
            if (underWay.add(id)) asking.add(Thread.startVirtualThread(() -> ask(id, address)));
        });
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (Thread thread : asking) thread.join(Duration.ofNanos(deadline - System.nanoTime()));
        answers.entrySet()
                .removeIf(answer -> !addresses.containsKey(answer.getKey())
                        || System.nanoTime() - answer.getValue().nanos > TIMEOUT.toNanos());
        return answers.values().stream().collect(toMap(answer -> answer.report.id(), Answer::report));
    }

    private void ask(String id, String address) {
        try (MessageStream stream = connections.open(region, address, STREAM)) {
            byte[] reply = stream.receive(TIMEOUT);
            Report report = reply == null ? null : BinaryCodec.read(Report.class, reply);
            if (report == null || !report.id().equals(id)) throw new IOException("another server has its address");
            answers.put(id, new Answer(report, System.nanoTime()));
        } catch (IOException | CodecException | IllegalArgumentException e) {
            answers.remove(id);
            LOG.debug("server {} at {} does not answer: {}", id, address, e.getMessage());
        } finally {
            underWay.remove(id);
        }
    }
}
