package dev.caravan.node.session;

import dev.caravan.model.identity.SignedIdentity;
import dev.caravan.model.identity.Subject;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.ServerMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** The identities that a node is waiting for. Safe for any thread. */
final class Signings {
    private final Outbox outbox;
    private final AtomicLong numbers = new AtomicLong();
    private final Map<Long, CompletableFuture<ServerMessage.Signed>> awaited = new ConcurrentHashMap<>();

    Signings(Outbox outbox) {
        this.outbox = outbox;
    }

    SignedIdentity ask(Subject subject, Duration patience) throws IOException, InterruptedException {
        var request = new NodeMessage.Sign(numbers.incrementAndGet(), subject);
        var answer = new CompletableFuture<ServerMessage.Signed>();
        awaited.put(request.number(), answer);
        outbox.keepAsking(request);
        try {
            ServerMessage.Signed signed = answer.get(TimeUnit.NANOSECONDS.convert(patience), TimeUnit.NANOSECONDS);
            if (signed.identity() == null)
                throw new IOException("the servers refuse to sign an identity: " + signed.refusal());
            return signed.identity();
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("no server is there to sign an identity", e);
        } finally {
            outbox.stopAsking(request);
            awaited.remove(request.number());
        }
    }

    void answered(ServerMessage.Signed signed) {
        CompletableFuture<ServerMessage.Signed> answer = awaited.get(signed.number());
        if (answer != null) answer.complete(signed);
    }
}
