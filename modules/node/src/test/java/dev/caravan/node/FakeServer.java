package dev.caravan.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.alloc.Intent;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.identity.SignedIdentity;
import dev.caravan.model.identity.Subject;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.Query;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.node.session.Servers;
import dev.caravan.protocol.Audience;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.RpcServer;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** The server's half of the session, with no scheduler: tests say what to assign and what queries answer. */
final class FakeServer implements AutoCloseable {
    private final RpcServer rpc = new RpcServer();
    private final Map<Id, Allocation> assigned = new LinkedHashMap<>();
    private final Map<Id, AllocReport> reports = new HashMap<>();
    private final Map<Query, Answer> answers = new HashMap<>();
    private final Set<Query> watched = new HashSet<>();
    final List<Subject> signed = new CopyOnWriteArrayList<>();
    volatile Duration identityTtl = Duration.ZERO;
    private MessageStream session;
    private NodeProfile profile;
    private int reportsToLose;

    FakeServer() {
        rpc.register(NodeMessage.STREAM, Audience.ANY_AGENT, (stream, _) -> {
            for (byte[] bytes = stream.receive(); bytes != null; bytes = stream.receive()) {
                handle(stream, BinaryCodec.read(NodeMessage.class, bytes));
            }
        });
    }

    Servers servers() {
        return Servers.only(rpc.local());
    }

    synchronized Allocation assign(Allocation allocation) {
        assigned.put(allocation.id(), allocation);
        send(new ServerMessage.Assignments(false, List.of(allocation), List.of()));
        return allocation;
    }

    void stop(Allocation allocation) {
        assign(allocation.withIntent(Intent.RUN.ending(DesiredStatus.STOP, "")));
    }

    synchronized void remove(Allocation allocation) {
        assigned.remove(allocation.id());
        send(new ServerMessage.Assignments(false, List.of(), List.of(allocation.id())));
    }

    synchronized void answer(Query query, Answer answer) {
        answers.put(query, answer);
        if (watched.contains(query)) send(new ServerMessage.Answered(query, answer));
    }

    /** As a restored snapshot does that was saved before any report. */
    synchronized void forgetReports() {
        reports.clear();
        session.close();
    }

    /** The connection breaks in place of the next acknowledgement. */
    synchronized void loseNextReports() {
        reportsToLose++;
    }

    synchronized AllocReport awaitReport(Allocation allocation, Predicate<AllocReport> condition)
            throws InterruptedException {
        while (!reports.containsKey(allocation.id()) || !condition.test(reports.get(allocation.id()))) wait();
        return reports.get(allocation.id());
    }

    AllocReport awaitStatus(Allocation allocation, ClientStatus status) throws InterruptedException {
        AllocReport report = awaitReport(
                allocation, found -> found.status() == status || found.status().hasEnded());
        assertThat(report.status()).as("%s", report).isEqualTo(status);
        return report;
    }

    synchronized NodeProfile awaitProfile(Predicate<NodeProfile> condition) throws InterruptedException {
        while (profile == null || !condition.test(profile)) wait();
        return profile;
    }

    @Override
    public void close() {
        rpc.close();
    }

    private synchronized void handle(MessageStream stream, NodeMessage message) throws IOException {
        switch (message) {
            case NodeMessage.Register registration -> register(stream, registration.profile());
            case NodeMessage.Heartbeat() -> send(alive());
            case NodeMessage.Reports(long sequence, var batch) -> {
                if (reportsToLose > 0) {
                    reportsToLose--;
                    throw new IOException("lost");
                }
                reports.putAll(batch);
                send(new ServerMessage.Acknowledged(sequence));
            }
            case NodeMessage.Watch(var query) -> {
                watched.add(query);
                answer(query, answers.getOrDefault(query, nothing(query)));
            }
            case NodeMessage.Drain _, NodeMessage.Undrain _ -> throw new UnsupportedOperationException();
            case NodeMessage.Unwatch(var query) -> watched.remove(query);
            case NodeMessage.Sign(long number, var subject) -> {
                signed.add(subject);
                send(new ServerMessage.Signed(number, new SignedIdentity("jwt-" + signed.size(), identityTtl), ""));
            }
        }
        notifyAll();
    }

    private void register(MessageStream stream, NodeProfile registered) {
        profile = registered;
        if (stream.equals(session)) return;
        session = stream;
        watched.clear();
        send(alive());
        send(new ServerMessage.Assignments(true, List.copyOf(assigned.values()), List.of()));
    }

    private static ServerMessage alive() {
        return new ServerMessage.Alive(Duration.ofSeconds(1), List.of(), false);
    }

    private static Answer nothing(Query query) {
        return switch (query) {
            case Query.ServiceInstances _ -> new Answer.Instances(List.of());
            case Query.ServiceNames _ -> new Answer.Services(List.of());
            case Query.VariableAt _ -> new Answer.MaybeVariable(null);
            case Query.Namespaces _ -> new Answer.Namespaces(List.of("default"));
            case Query.VariablesUnder _ -> new Answer.Variables(List.of());
        };
    }

    private void send(ServerMessage message) {
        try {
            if (session != null) session.send(BinaryCodec.write(ServerMessage.class, message));
        } catch (IOException _) {
            // The next session starts from the whole picture.
        }
    }
}
