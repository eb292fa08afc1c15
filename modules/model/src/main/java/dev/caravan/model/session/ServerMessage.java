package dev.caravan.model.session;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.identity.SignedIdentity;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** From a server to a node. */
public sealed interface ServerMessage {
    /**
     * Answers a registration, once it is on disk, and every heartbeat.
     *
     * @param servers the RPC addresses of the region's servers
     */
    record Alive(Duration heartbeatInterval, List<String> servers, boolean ineligible) implements ServerMessage {}

    /**
     * What the node is to run, stop or keep the files of. An allocation is sent whenever its {@code allocModifyIndex}
     * rises, and a node never starts one that is not {@link Allocation#isLive() live}.
     *
     * <p>The scheduler hands on what an allocation held as soon as it is told to stop. So the node holds a new one back
     * while those that are still stopping have its ports or cores, are its predecessor or were preempted by it, or
     * leave too little memory for it.
     *
     * @param complete this is the whole picture, as at the start of a session: any other allocation is gone
     * @param removed garbage collected: to be stopped if need be, and forgotten with their files
     */
    record Assignments(boolean complete, List<Allocation> allocations, List<Id> removed) implements ServerMessage {}

    /** The reports with this sequence number are on disk. */
    record Acknowledged(long sequence) implements ServerMessage {}

    record Answered(Query query, Answer answer) implements ServerMessage {}

    /**
     * The server has an HTTP request for the node. The node opens a stream named {@link #STREAM} on the same
     * connection, sends the token's text as its first message, and hands the stream to its API.
     */
    record OpenTunnel(Id token) implements ServerMessage {
        public static final String STREAM = "node.tunnel";
    }

    /** The session ends. The node logs the reason, and tries again or tries another server. */
    record Refused(String reason) implements ServerMessage {}

    /** Has either an identity or the reason why there is none. */
    record Signed(long number, @Nullable SignedIdentity identity, String refusal) implements ServerMessage {}
}
