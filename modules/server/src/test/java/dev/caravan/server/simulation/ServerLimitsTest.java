package dev.caravan.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.model.Id;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.identity.NodeCredentials;
import dev.caravan.model.identity.Subject;
import dev.caravan.model.job.Job;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.Query;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.RpcServer;
import dev.caravan.server.Server;
import dev.caravan.server.ServerSettings;
import dev.caravan.server.ServerTest;
import dev.caravan.server.job.Jobs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a real server does past the limits on a job, and on what one node may ask of it. */
@Timeout(120)
class ServerLimitsTest {
    private final RpcServer rpc = new RpcServer();
    private Server server;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        server = ServerTest.open(folder, ServerSettings.DEFAULT, 1000, rpc);
        server.consistentState();
    }

    @AfterEach
    void close() throws IOException {
        rpc.close();
        server.close();
    }

    @Test
    void jobOfMoreThan16MibIsRefused() {
        Job job = TestJob.service("large").build().withMeta(Map.of("text", "x".repeat(16 << 20)));
        assertThatThrownBy(() -> new Jobs(server).register(job, null, Jobs.Options.NONE))
                .hasMessageContaining("the limit is 16777216");
        assertThat(server.state().jobs().size()).isZero();
    }

    @Test
    void watchAfterTheTwentyThousandthIsWithheld() throws IOException {
        MessageStream session = join();
        send(session, 20_001, number -> new NodeMessage.Watch(new Query.ServiceNames("n" + number)));
        Map<Query, Answer> withheld = new HashMap<>();
        for (int i = 0; i < 20_001; i++) {
            var answered = (ServerMessage.Answered) next(session);
            if (answered.answer() instanceof Answer.Withheld) withheld.put(answered.query(), answered.answer());
        }
        assertThat(withheld)
                .containsOnly(Map.entry(
                        new Query.ServiceNames("n20000"),
                        new Answer.Withheld("a node may watch 20000 things at most")));
    }

    @Test
    void nodeThatAsksForIdentitiesAndReadsNoneIsMadeToWaitAndLosesNone() throws Exception {
        MessageStream session = join();
        int requests = 30_000; // more than the cap and the stream's two windows hold
        Thread sender = send(
                session,
                requests,
                number -> new NodeMessage.Sign(number, new Subject.OfTask(new Id(7, 7), "t", "default")));
        assertThat(sender.join(Duration.ofSeconds(1))).as("all were taken").isFalse();
        Set<Long> answered = new HashSet<>();
        for (int i = 0; i < requests; i++) answered.add(((ServerMessage.Signed) next(session)).number());
        assertThat(answered).hasSize(requests);
    }

    private MessageStream join() throws IOException {
        MessageStream session = rpc.local().open(NodeMessage.STREAM);
        NodeProfile node = new SimulatedNode(1, 1000, 1000, Map.of()).profile;
        send(
                session,
                1,
                _ -> new NodeMessage.Register(node, new NodeCredentials("a secret that is long enough", ""), true));
        assertThat(next(session)).isInstanceOf(ServerMessage.Alive.class);
        return session;
    }

    private static Thread send(MessageStream session, int count, IntFunction<NodeMessage> message) {
        return Thread.startVirtualThread(() -> {
            try {
                for (int i = 0; i < count; i++) session.send(BinaryCodec.write(NodeMessage.class, message.apply(i)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static ServerMessage next(MessageStream session) throws IOException {
        return BinaryCodec.read(ServerMessage.class, session.receive());
    }
}
