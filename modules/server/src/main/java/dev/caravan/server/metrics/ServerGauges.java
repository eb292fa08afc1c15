package dev.caravan.server.metrics;

import dev.caravan.cluster.LogStatus;
import dev.caravan.model.metrics.Gauges;
import dev.caravan.server.Server;
import java.time.Instant;

/** A server's figures. As in Nomad, only the leader speaks for the cluster, so that nothing is counted twice. */
public final class ServerGauges {
    private ServerGauges() {}

    public static void read(Server server, boolean withDispatched, boolean withQuotas, Gauges gauges) {
        LogStatus log = server.logStatus();
        gauges.set("raft.lastIndex", (double) log.lastIndex());
        gauges.set("raft.appliedIndex", (double) log.appliedIndex());
        gauges.set("state.snapshotIndex", (double) server.state().index());
        if (!server.isLeader()) return;
        gauges.set("raft.peers", log.members().size());
        server.cluster().latestHealth().ifPresent(health -> {
            gauges.set("nomad.autopilot.healthy", health.healthy() ? 1 : 0);
            gauges.set("nomad.autopilot.failure_tolerance", health.failureTolerance());
        });
        StateGauges.read(server.state(), Instant.now(), withDispatched, gauges);
        if (withQuotas) QuotaGauges.read(server.state(), server.settings().region(), gauges);
    }
}
