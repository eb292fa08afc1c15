package dev.caravan.model.session;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.identity.NodeCredentials;
import dev.caravan.model.identity.Subject;
import dev.caravan.model.node.NodeProfile;
import java.time.Duration;
import java.util.Map;

/** From a node to a server, each in the binary codec, on the stream named {@link #STREAM}. */
public sealed interface NodeMessage {
    String STREAM = "node.session";

    /**
     * The first message of a session, sent again whenever the profile changes.
     *
     * @param idle the node is a pretend one that wants no assignments
     */
    record Register(NodeProfile profile, NodeCredentials credentials, boolean idle) implements NodeMessage {}

    /** Due at the interval of the latest {@link ServerMessage.Alive}, which also answers it. */
    record Heartbeat() implements NodeMessage {}

    /**
     * The allocations whose report has changed. The node keeps one batch in flight, and after a reconnect sends all
     * that were not acknowledged.
     */
    record Reports(long sequence, Map<Id, AllocReport> reports) implements NodeMessage {}

    /** Asks for a {@link ServerMessage.Answered} now and on every change, until unwatched or the session ends. */
    record Watch(Query query) implements NodeMessage {}

    record Unwatch(Query query) implements NodeMessage {}

    /** The node is about to stop. The deadline is negative to stop everything at once. */
    record Drain(Duration deadline, boolean ignoreSystemJobs) implements NodeMessage {}

    /** The node is back after its own {@link Drain}, and takes work again. */
    record Undrain() implements NodeMessage {}

    /** Asks for a {@link ServerMessage.Signed} with the same number. */
    record Sign(long number, Subject subject) implements NodeMessage {}
}
