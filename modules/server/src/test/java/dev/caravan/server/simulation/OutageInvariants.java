package dev.caravan.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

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
            assertThat(Duration.between(lastContact.apply(node.id()), now))
                    .as("the silence of a node that is given up")
                    .isGreaterThan(TIMING.minTtl().plus(TIMING.grace()));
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
            assertThat(after.clientStatus()).as("an ending is final").isEqualTo(before.clientStatus());
        if (!before.isLive())
            assertThat(after.isLive()).as("what was stopped stays so").isFalse();
        Disconnect rules = after.group().disconnect();
        boolean awaited = rules != null && rules.lostAfter().isPositive();
        if (after.isUnknown())
            assertThat(awaited).as("only lost_after makes it unknown").isTrue();
        if (before.isUnknown() && !after.isUnknown() && after.isLive())
            assertThat(state.nodes().at(after.nodeId()).status())
                    .as("the node of what has reconnected")
                    .isEqualTo(Node.Status.READY);
        boolean timedOut = before.isLive() && after.intent().description().contains("its node is down");
        if (rules != null && awaited && timedOut) {
            assertThat(before.isUnknown() && rules.replace())
                    .as("it was unknown first, and may be replaced")
                    .isTrue();
            assertThat(now).as("when it is lost").isAfterOrEqualTo(before.awaitedUntil());
        }
    }

    private static void successorIsAllowed(State state, Allocation placed, Instant now) {
        Id id = placed.lineage().previous();
        if (id == null) return;
        Allocation previous = state.allocations().at(id);
        Disconnect rules = previous.group().disconnect();
        if (previous.isLive())
            assertThat(previous.isUnknown() && rules != null && rules.replace())
                    .as("what is replaced while it is live is unknown, and allows it")
                    .isTrue();
        if (rules != null
                && rules.stopOnClientAfter() != null
                && previous.intent().description().contains("its node is down"))
            assertThat(now)
                    .as("when a fenced allocation is replaced")
                    .isAfterOrEqualTo(previous.lastMarked(ClientStatus.LOST).plus(rules.stopOnClientAfter()));
    }
}
