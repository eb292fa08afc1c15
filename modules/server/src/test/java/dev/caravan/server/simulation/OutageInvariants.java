package dev.caravan.server.simulation;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.job.Disconnect;
import dev.caravan.model.node.Node;
import dev.caravan.server.ServerSettings;
import dev.caravan.state.Applied;
import dev.caravan.state.Change;
import dev.caravan.state.State;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;

/** What must hold after every command, however nodes, messages and servers fail. */
final class OutageInvariants {
    private static final ServerSettings.HeartbeatTiming TIMING = ServerSettings.DEFAULT.heartbeats();

    private OutageInvariants() {}

    /** @param lastContact when the leader last heard from a node, or began to lead if that is later */
    static void check(Applied step, Instant now, Function<Id, Instant> lastContact) {
        for (Change<Node> change : step.changes().nodes()) {
            Node before = change.before();
            Node node = change.latest();
            if (before == null || before.status() != Node.Status.READY || node.status() == Node.Status.READY) continue;
            Duration silence = Duration.between(lastContact.apply(node.id()), now);
            Expect.that(
                    silence.compareTo(TIMING.minTtl().plus(TIMING.grace())) >= 0,
                    "only a silent node is given up",
                    silence);
        }
        for (Change<Allocation> change : step.changes().allocations()) {
            Allocation before = change.before();
            Allocation after = change.after();
            if (after == null) continue;
            if (before == null) successorIsAllowed(step.state(), after, now);
            else statusMayFollow(step.state(), before, after, now);
        }
    }

    private static void statusMayFollow(State state, Allocation before, Allocation after, Instant now) {
        if (before.clientStatus().hasEnded())
            Expect.that(after.clientStatus() == before.clientStatus(), "an ending is final", after);
        if (!before.isLive()) Expect.that(!after.isLive(), "what was stopped stays so", after);
        Disconnect rules = after.group().disconnect();
        boolean awaited = rules != null && rules.lostAfter().isPositive();
        if (after.isUnknown()) Expect.that(awaited, "only lost_after makes it unknown", after);
        if (before.isUnknown() && !after.isUnknown() && after.isLive())
            Expect.that(
                    state.nodes().at(after.nodeId()).status() == Node.Status.READY,
                    "what reconnects is on a ready node",
                    after);
        boolean purged = state.nodes().get(after.nodeId()) == null;
        boolean timedOut =
                before.isLive() && !purged && after.intent().description().contains("its node is down");
        if (rules != null && awaited && timedOut) {
            Expect.that(before.isUnknown() && rules.replace(), "it was unknown first, and may be replaced", after);
            Expect.that(!now.isBefore(before.awaitedUntil()), "it is lost only after lost_after", after);
        }
    }

    private static void successorIsAllowed(State state, Allocation placed, Instant now) {
        Id id = placed.lineage().previous();
        if (id == null) return;
        Allocation previous = state.allocations().at(id);
        Disconnect rules = previous.group().disconnect();
        if (previous.isLive() && !previous.intent().surge())
            Expect.that(
                    previous.isUnknown() && rules != null && rules.replace(),
                    "what is replaced while it is live is unknown, and allows it",
                    previous);
        if (rules != null
                && rules.stopOnClientAfter() != null
                && previous.intent().description().contains("its node is down"))
            Expect.that(
                    !now.isBefore(previous.lastMarked(ClientStatus.LOST).plus(rules.stopOnClientAfter())),
                    "a fenced allocation is replaced only once it has stopped",
                    previous);
    }
}
