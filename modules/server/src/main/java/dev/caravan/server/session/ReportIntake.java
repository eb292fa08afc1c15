package dev.caravan.server.session;

import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.server.Server;
import dev.caravan.state.command.AllocationCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Gatherers;

/**
 * Stores one session's reports, a batch at a time and on a thread of its own. A busy leader may keep them waiting for long,
 * and the node's heartbeats must not wait behind them, or load alone would have live nodes given up.
 */
final class ReportIntake {
    /** Bounds the size of one command. */
    private static final int REPORTS_PER_COMMAND = 500;

    private final Server server;
    private final Id node;
    private final FleetPace pace;
    private final Consumer<ServerMessage> send;
    private final Consumer<RuntimeException> failed;
    private final Semaphore turn = new Semaphore(1);
    private volatile boolean superseded;

    ReportIntake(
            Server server, Id node, FleetPace pace, Consumer<ServerMessage> send, Consumer<RuntimeException> failed) {
        this.server = server;
        this.node = node;
        this.pace = pace;
        this.send = send;
        this.failed = failed;
    }

    /** Waits only for a node that does not await the acknowledgement of its last batch. */
    void take(NodeMessage.Reports batch) {
        turn.acquireUninterruptibly();
        Thread.startVirtualThread(() -> {
            try {
                batch.reports().entrySet().stream()
                        .gather(Gatherers.windowFixed(REPORTS_PER_COMMAND))
                        .forEach(this::store);
                if (!superseded) send.accept(new ServerMessage.Acknowledged(batch.sequence()));
            } catch (RuntimeException e) {
                failed.accept(e);
            } finally {
                turn.release();
            }
        });
    }

    void awaitIdle() {
        turn.acquireUninterruptibly();
        turn.release();
    }

    /** The node has a newer session, and says all again there. What still waits here could overwrite that. */
    void supersede() {
        superseded = true;
    }

    private void store(List<Map.Entry<Id, AllocReport>> part) {
        Map<Id, AllocReport> reports = new HashMap<>();
        part.forEach(entry -> reports.put(entry.getKey(), entry.getValue()));
        var command = new AllocationCommand.ReportAllocations(node, FrozenMap.copyOf(reports));
        pace.storeReports(
                reports.size(),
                () -> server.asLeader(
                        leader -> !superseded && leader.propose(command).changedAnything()));
    }
}
