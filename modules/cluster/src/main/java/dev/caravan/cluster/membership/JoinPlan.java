package dev.caravan.cluster.membership;

import dev.caravan.cluster.gossip.Gossip;
import dev.caravan.model.Durations;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whom a server joins when it starts.
 *
 * @param atStart one of these must answer at once
 * @param retried are tried until one answers
 * @param maxRetries 0 for no limit
 * @param interval 0 for the default
 */
public record JoinPlan(List<HostPort> atStart, List<HostPort> retried, int maxRetries, Duration interval) {
    private static final Logger LOG = LoggerFactory.getLogger(JoinPlan.class);

    private static final Duration DEFAULT_INTERVAL = Duration.ofSeconds(30);
    public static final JoinPlan NONE = new JoinPlan(List.of(), List.of(), 0, DEFAULT_INTERVAL);

    public JoinPlan {
        if (!interval.isPositive()) interval = DEFAULT_INTERVAL;
    }

    /** @throws IOException if the agent should give up */
    void follow(Gossip gossip) throws IOException, InterruptedException {
        if (!atStart.isEmpty()) {
            Gossip.Joined joined = gossip.join(atStart);
            if (joined.servers() == 0) throw new IOException(String.join("; ", joined.failures()));
        }
        // Servers usually start together, so the first tries come sooner, unless tries are counted.
        Duration pause = maxRetries > 0 ? interval : Duration.ofMillis(250);
        for (int retries = 0; !retried.isEmpty(); retries++) {
            Gossip.Joined joined = gossip.join(retried);
            if (joined.others() > 0 || joined.failures().isEmpty()) return;
            String reasons = String.join("; ", joined.failures());
            if (maxRetries > 0 && retries >= maxRetries)
                throw new IOException("retry_join has reached retry_max: " + reasons);
            if (pause.compareTo(interval) >= 0)
                LOG.warn("joined no server, and will try again in {}: {}", Durations.format(interval), reasons);
            Thread.sleep(Collections.min(List.of(pause, interval)));
            pause = Collections.min(List.of(pause.multipliedBy(2), interval));
        }
    }
}
