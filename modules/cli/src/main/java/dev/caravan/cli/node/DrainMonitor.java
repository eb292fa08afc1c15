package dev.caravan.cli.node;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Times;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.view.AllocationStub;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells how a drain goes, until it is over and what it stopped has ended. */
final class DrainMonitor {
    /** The end of a drain need not change an allocation, so the node is looked at this often. */
    private static final Duration NODE_INTERVAL = Duration.ofSeconds(1);

    private final ApiClient api;
    private final Terminal terminal;
    private final Id nodeId;
    private final Map<Id, AllocationStub> seen = new HashMap<>();
    private boolean draining = true;
    private boolean canceled;

    DrainMonitor(ApiClient api, Terminal terminal, Id nodeId) {
        this.api = api;
        this.terminal = terminal;
        this.nodeId = nodeId;
    }

    /** Returns the exit status. */
    int follow() {
        api.at("/v1/node/{}/allocations", nodeId).with("wait", NODE_INTERVAL).watch(reply -> {
            List<AllocationStub> allocations = reply.asList(AllocationStub.class);
            allocations.forEach(this::report);
            if (draining) {
                lookAtNode();
                // These allocations may be older than the drain's last step, so only the next ones count.
                return canceled;
            }
            return allocations.stream().noneMatch(DrainMonitor::isStopping);
        });
        if (!canceled) say("All allocations on node \"" + nodeId + "\" have stopped");
        return 0;
    }

    void say(String text) {
        terminal.println(Times.now() + ": " + text);
    }

    private void lookAtNode() {
        Node node = api.at("/v1/node/{}", nodeId).get(Node.class);
        draining = node.drain();
        if (draining) return;
        canceled = node.lastDrain() != null && node.lastDrain().status() == LastDrain.Status.CANCELED;
        say("Drain " + (canceled ? "canceled" : "complete") + " for node " + nodeId);
    }

    private void report(AllocationStub now) {
        AllocationStub before = seen.put(now.id(), now);
        if (before == null && now.clientStatus().hasEnded()) return;
        String name = "Alloc \"" + now.id() + "\" ";
        if (isMarked(now) && (before == null || !isMarked(before))) say(name + "marked for migration");
        if (now.desiredStatus() != DesiredStatus.RUN && (before == null || before.desiredStatus() == DesiredStatus.RUN))
            say(name + "draining");
        if (before != null && before.clientStatus() != now.clientStatus()) {
            say(name + "status " + WireNames.of(before.clientStatus()) + " -> " + WireNames.of(now.clientStatus()));
        }
    }

    private static boolean isMarked(AllocationStub allocation) {
        return Boolean.TRUE.equals(allocation.desiredTransition().migrate());
    }

    private static boolean isStopping(AllocationStub allocation) {
        boolean alive = !allocation.clientStatus().hasEnded() && allocation.clientStatus() != ClientStatus.UNKNOWN;
        return alive && (isMarked(allocation) || allocation.desiredStatus() != DesiredStatus.RUN);
    }
}
