package dev.caravan.cluster;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;
import org.jspecify.annotations.Nullable;

/**
 * Hands commands to Ratis. Few entries are in flight at a time, and whatever arrives meanwhile shares the next one, so
 * batches grow with the load and no timer is needed. Futures are completed outside the lock.
 */
final class Proposer {
    /** One entry can be written while the one before it is applied. */
    private static final int MAX_IN_FLIGHT = 2;

    /** A command, or with none, a wish to see the next entry committed. */
    record Proposal(byte @Nullable [] command, CompletableFuture<Object> result) {
        int weight() {
            return command == null ? 0 : Entries.OVERHEAD_BYTES + command.length;
        }
    }

    /**
     * Ratis's "asynchronous" submission waits for its own lock, under which a leader that steps down calls us. So it is never
     * called under ours, but from one thread, which keeps the entries in order.
     */
    private final Executor submissions = Executors.newSingleThreadExecutor(
            Thread.ofVirtual().name("raft-submit").factory());

    private final ClientId client = ClientId.randomId();
    /** The leader's one batch, and a wish for each read that waits, of which an agent admits only so many. */
    private final Deque<Proposal> waiting = new ArrayDeque<>();

    private final Map<Long, List<Proposal>> inFlight = new LinkedHashMap<>();
    private @Nullable RaftServer leader;
    private long lastCall;
    /** How much of the first waiting command has been sent, if it goes in pieces. */
    private int sentBytes;

    synchronized void start(RaftServer server) {
        leader = server;
    }

    /** Refuses new commands, and gives the step that fails those not yet applied. */
    synchronized Runnable stop(String reason) {
        leader = null;
        List<Proposal> abandoned = new ArrayList<>();
        inFlight.values().forEach(abandoned::addAll);
        abandoned.addAll(waiting);
        inFlight.clear();
        waiting.clear();
        sentBytes = 0;
        return () ->
                abandoned.forEach(proposal -> proposal.result.completeExceptionally(new NotLeaderException(reason)));
    }

    synchronized boolean isLeading() {
        return leader != null;
    }

    synchronized CompletableFuture<Object> propose(byte @Nullable [] command) {
        if (leader == null) return CompletableFuture.failedFuture(new NotLeaderException("No cluster leader"));
        Proposal proposal = new Proposal(command, new CompletableFuture<>());
        waiting.add(proposal);
        submitWaiting();
        return proposal.result;
    }

    /** Takes the proposals that a committed entry settles, if it is ours, and fills the room that it leaves. */
    synchronized List<Proposal> committed(StateMachineLogEntryProto entry) {
        if (!entry.getClientId().equals(client.toByteString())) return List.of();
        List<Proposal> settled = inFlight.remove(entry.getCallId());
        submitWaiting();
        return settled == null ? List.of() : settled;
    }

    private void submitWaiting() {
        while (leader != null && inFlight.size() < MAX_IN_FLIGHT && !waiting.isEmpty()) {
            List<Proposal> settled = new ArrayList<>();
            boolean large = waiting.getFirst().weight() > Entries.MAX_PAYLOAD_BYTES;
            byte[] entry = large ? nextPiece(settled) : nextBatch(settled);
            RaftServer server = leader;
            long call = ++lastCall;
            inFlight.put(call, settled);
            submissions.execute(() -> submit(server, call, entry));
        }
    }

    private byte[] nextBatch(List<Proposal> settled) {
        List<byte[]> commands = new ArrayList<>();
        int room = Entries.MAX_PAYLOAD_BYTES;
        while (!waiting.isEmpty() && waiting.getFirst().weight() <= room) {
            Proposal proposal = waiting.removeFirst();
            room -= proposal.weight();
            settled.add(proposal);
            if (proposal.command != null) commands.add(proposal.command);
        }
        return Entries.batch(commands);
    }

    private byte[] nextPiece(List<Proposal> settled) {
        byte[] command = requireNonNull(waiting.getFirst().command);
        byte[] piece = Entries.piece(command, sentBytes);
        sentBytes += Entries.MAX_PAYLOAD_BYTES;
        if (sentBytes >= command.length) {
            settled.add(waiting.removeFirst());
            sentBytes = 0;
        }
        return piece;
    }

    private synchronized boolean isInFlight(long call) {
        return inFlight.containsKey(call);
    }

    private void submit(RaftServer server, long call, byte[] entry) {
        // One that queued while its term ended must not go into the next, whose leader builds on a state without it.
        if (!isInFlight(call)) return;
        RaftClientRequest request = RaftClientRequest.newBuilder()
                .setClientId(client)
                .setServerId(server.getId())
                .setGroupId(Engine.GROUP)
                .setCallId(call)
                .setMessage(Message.valueOf(UnsafeByteOperations.unsafeWrap(entry)))
                .setType(RaftClientRequest.writeRequestType())
                .build();
        try {
            var _ = server.submitClientRequestAsync(request).whenComplete((reply, failure) -> {
                if (failure != null || !reply.isSuccess())
                    refused(call, failure != null ? failure : reply.getException());
            });
        } catch (IOException | RuntimeException e) {
            refused(call, e);
        }
    }

    /** On a thread of its own, since Ratis may answer under its lock. */
    private void refused(long call, Throwable cause) {
        Thread.startVirtualThread(() -> {
            var failure = new NotLeaderException("leadership lost while committing log: " + cause.getMessage());
            abandon(call).forEach(proposal -> proposal.result.completeExceptionally(failure));
        });
    }

    private synchronized List<Proposal> abandon(long call) {
        List<Proposal> abandoned = inFlight.remove(call);
        submitWaiting();
        return abandoned == null ? List.of() : abandoned;
    }
}
