package dev.caravan.agent.consul;

import dev.caravan.integrations.consul.Caller;
import dev.caravan.integrations.consul.ConsulClient;
import dev.caravan.integrations.http.Call;
import dev.caravan.integrations.http.Retry;
import dev.caravan.model.codec.Document;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks in Consul's catalog for the servers of a region: in its own datacenter, and failing that in the nearest others. */
record ServerSearch(ConsulClient consul, String service, String region) {
    private static final Logger LOG = LoggerFactory.getLogger(ServerSearch.class);
    private static final Retry RETRY = new Retry(0, Duration.ofMillis(500), Duration.ofSeconds(10));
    private static final Duration GLANCE = Duration.ofSeconds(2);
    private static final int MAX_DATACENTERS = 8;

    /** Searches, ever more slowly, whenever {@code needed} says so, until the thread is interrupted. */
    Thread start(String tag, BooleanSupplier needed, Consumer<List<HostPort>> use) {
        return Thread.ofVirtual().name("consul-search").start(() -> {
            try {
                // The addresses that the agent has been given go first.
                Thread.sleep(RETRY.backoff());
                while (true) {
                    for (int tries = 1; needed.getAsBoolean(); tries++) {
                        attempt(tag, use, tries == 1);
                        Thread.sleep(RETRY.pauseAfter(tries));
                    }
                    Thread.sleep(GLANCE);
                }
            } catch (InterruptedException _) {
                // The agent is stopping.
            }
        });
    }

    private void attempt(String tag, Consumer<List<HostPort>> use, boolean first) throws InterruptedException {
        try {
            List<HostPort> found = find(tag);
            if (found.isEmpty()) return;
            LOG.debug("found servers in Consul: {}", found);
            use.accept(found);
        } catch (IOException e) {
            if (first && consul.isExpected()) LOG.warn("cannot look for servers in Consul: {}", e.getMessage());
        }
    }

    private List<HostPort> find(String tag) throws IOException, InterruptedException {
        List<HostPort> found = findIn("", tag);
        if (found.size() > 1) return found;
        // Consul lists the nearest first, which is its own.
        List<String> datacenters = consul.call(Call.get("/v1/catalog/datacenters"), Caller.AGENT)
                .json()
                .texts();
        for (String datacenter :
                datacenters.stream().limit(MAX_DATACENTERS).skip(1).toList()) {
            try {
                found.addAll(findIn(datacenter, tag));
            } catch (IOException e) {
                LOG.debug("cannot look for servers in Consul's datacenter {}: {}", datacenter, e.getMessage());
            }
        }
        return found;
    }

    private List<HostPort> findIn(String datacenter, String tag) throws IOException, InterruptedException {
        Call call = Call.get("/v1/catalog/service/" + service)
                .query("tag", tag)
                .query("dc", datacenter)
                .query("stale", true);
        var found = new ArrayList<HostPort>();
        for (Document entry : consul.call(call, Caller.AGENT).json().items()) {
            String theirs = entry.at("ServiceMeta", Advertisements.REGION).text();
            String host = entry.at("ServiceAddress").text();
            if (theirs.isEmpty() || theirs.equals(region))
                found.add(new HostPort(host.isEmpty() ? entry.at("Address").text() : host, (int)
                        entry.at("ServicePort").number()));
        }
        return found;
    }
}
