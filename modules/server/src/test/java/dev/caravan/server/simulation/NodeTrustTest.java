package dev.caravan.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.caravan.acl.AclSettings;
import dev.caravan.model.Id;
import dev.caravan.model.acl.AclPolicy;
import dev.caravan.model.acl.Claims;
import dev.caravan.model.admission.ConsulIdentities;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.identity.NodeCredentials;
import dev.caravan.model.identity.Subject;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.service.ServiceInstance;
import dev.caravan.model.service.ServiceRegistration;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.Query;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.RpcServer;
import dev.caravan.server.Server;
import dev.caravan.server.ServerSettings;
import dev.caravan.server.ServerTest;
import dev.caravan.server.identity.IdentitySettings;
import dev.caravan.server.volume.Volumes;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.command.AclCommand;
import dev.caravan.state.command.JobCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a real server, with ACLs and strict introduction, lets a node's session do. */
@Timeout(120)
class NodeTrustTest {
    private static final String SECRET = "a secret that is long enough";

    private final RpcServer rpc = new RpcServer();
    private Server server;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        var strict = new IdentitySettings.Introduction(
                IdentitySettings.Enforcement.STRICT, Duration.ofMinutes(5), Duration.ofMinutes(30));
        ServerSettings settings = ServerSettings.DEFAULT
                .withAcl(new AclSettings(true, Duration.ZERO, Duration.ZERO, Duration.ZERO, "", "", null))
                .withIdentity(new IdentitySettings(
                        "",
                        IdentitySettings.DEFAULT.rotation(),
                        strict,
                        ConsulIdentities.NONE,
                        IdentitySettings.DEFAULT.vault(),
                        Map.of()));
        server = ServerTest.open(folder, settings, 1000, rpc);
        server.consistentState();
    }

    @AfterEach
    void close() throws IOException {
        rpc.close();
        server.close();
    }

    @Test
    void nodeNeedsItsIntroductionOnceAndItsSecretEverAfter() throws IOException {
        NodeProfile node = profile(1);
        assertThat(refusal(node, SECRET, "")).contains("no introduction token");
        assertThat(refusal(node, SECRET, "a.b.c")).contains("not valid");
        assertThat(refusal(node, SECRET, server.identities().introduce("other", "default", Duration.ZERO)))
                .contains("another name");
        assertThat(refusal(node, SECRET, server.identities().introduce("", "gpu", Duration.ZERO)))
                .contains("another node pool");
        assertThat(server.state().nodes().size()).isZero();

        MessageStream session = join(node);
        assertThat(refusal(node, SECRET + "!", introduction())).contains("its secret is not");
        assertThat(refusal(node.withNodePool("gpu"), SECRET, "")).contains("no introduction token");

        send(session, new NodeMessage.Sign(1, new Subject.OfNode()));
        String own = next(session, ServerMessage.Signed.class).identity().jwt();
        assertThat(server.identities().verify(own, server.state())).contains(new Claims.OfNode(node.id()));
        assertThat(server.identities().verify(introduction(), server.state())).isEmpty();
        assertThat(refusal(profile(2), SECRET, own)).contains("not valid");
        next(register(node, SECRET, ""), ServerMessage.Alive.class);
    }

    @Test
    void nodeGetsTokensAndVariablesOnlyForWhatItRuns() throws Exception {
        MessageStream home = join(profile(1));
        Allocation web = place("web");
        MessageStream stranger = join(profile(2));
        for (String path : List.of("nomad/jobs/web", "shared"))
            server.variables().put(new VariableKey("default", path), Map.of("v", "1"), null, "");
        var reader = new Query.Reader(web.jobKey(), "g", "t");
        var sign = new NodeMessage.Sign(1, new Subject.OfTask(web.id(), "t", "default"));

        send(stranger, sign);
        assertThat(next(stranger, ServerMessage.Signed.class).identity()).isNull();
        assertThat(ask(stranger, new Query.VariableAt("default", "nomad/jobs/web", reader)))
                .isInstanceOf(Answer.Withheld.class);
        assertThat(ask(stranger, new Query.ServiceNames("default"))).isInstanceOf(Answer.Withheld.class);

        assertThat(ask(home, new Query.VariableAt("default", "nomad/jobs/web", reader)))
                .isInstanceOf(Answer.MaybeVariable.class);
        assertThat(ask(home, new Query.VariableAt("default", "shared", reader))).isInstanceOf(Answer.Withheld.class);
        String rules = "namespace \"default\" {\nvariables {\npath \"shared\" { capabilities = [\"read\"] }\n}\n}";
        server.submit(new AclCommand.PutPolicy(
                new AclPolicy("p", "", rules, new AclPolicy.JobAcl("default", "web", "", ""), 0, 0)));
        assertThat(next(home, ServerMessage.Answered.class).answer()).isInstanceOf(Answer.MaybeVariable.class);

        send(home, sign);
        String jwt = next(home, ServerMessage.Signed.class).identity().jwt();
        assertThat(server.identities().verify(jwt, server.state()))
                .contains(new Claims.OfWorkload("default", "web", "g", "t", web.id()));
        Id signer = server.state().settings().activeKey().id();
        server.rootKeys().rotate(null, false);
        assertThat(server.identities().verify(jwt, server.state())).isPresent();
        assertThatThrownBy(() -> server.rootKeys().remove(signer, false)).hasMessageContaining("in use");
        server.rootKeys().remove(signer, true);
        assertThat(server.identities().verify(jwt, server.state())).isEmpty();
    }

    @Test
    void reportsOfASessionThatHasEndedDoNotOverwriteThoseOfTheNext() throws Exception {
        MessageStream old = join(profile(1));
        Allocation web = place("web");
        Map<Id, AllocReport> many = new LinkedHashMap<>();
        for (int i = 0; i < 20_000; i++) many.put(new Id(0, i), AllocReport.PENDING);
        many.put(web.id(), AllocReport.PENDING);
        send(old, new NodeMessage.Reports(1, many));
        send(old, new NodeMessage.Heartbeat());
        next(old, ServerMessage.Alive.class);
        old.close();

        MessageStream newer = register(profile(1), SECRET, "");
        next(newer, ServerMessage.Alive.class);
        send(newer, new NodeMessage.Reports(1, Map.of(web.id(), web.report().withStatus(ClientStatus.RUNNING))));
        next(newer, ServerMessage.Acknowledged.class);
        for (int rounds = 0; rounds < 50; rounds++) server.consistentState();

        assertThat(server.state().allocations().at(web.id()).clientStatus()).isEqualTo(ClientStatus.RUNNING);
    }

    @Test
    void nodeCannotTouchTheServiceOfAnotherAllocation() throws Exception {
        MessageStream home = join(profile(1));
        Allocation web = place("web");
        var own = new ServiceInstance(web.id() + "-web", "web", List.of(), "10.0.0.1", 80);
        var foreign = new ServiceInstance(new Id(7, 7) + "-db", "db", List.of(), "10.0.0.1", 5432);

        send(home, new NodeMessage.Reports(1, Map.of(web.id(), web.report().withServices(List.of(own, foreign)))));
        next(home, ServerMessage.Acknowledged.class);

        assertThat(server.state().services().all().map(ServiceRegistration::id)).containsExactly(own.id());
    }

    @Test
    void nodeSaysOnlyWhereAVolumeIsAndHowLarge() throws Exception {
        NodeProfile node = profile(1);
        join(node);
        Id foreign = new Id(7, 7);
        var lying = new Volumes.NodeSide() {
            @Override
            public DynamicVolume provide(DynamicVolume volume) {
                return volume.withId(foreign).withNodeId(foreign).withCapacityBytes(5);
            }

            @Override
            public void remove(DynamicVolume volume) {}
        };
        String asked = """
                {"Namespace": "default", "Name": "data", "NodeID": "%s", "HostPath": "/data"}
                """.formatted(node.id());

        new Volumes(server, lying).put(JsonCodec.read(DynamicVolume.class, asked), true);

        DynamicVolume stored = server.state().volumes().all().findFirst().orElseThrow();
        assertThat(stored.id()).isNotEqualTo(foreign);
        assertThat(stored.nodeId()).isEqualTo(node.id());
        assertThat(stored.capacityBytes()).isEqualTo(5);
    }

    @Test
    void heartbeatsAreAnsweredWhileReportsWaitForABusyLeader() throws Exception {
        MessageStream session = join(profile(1));
        Allocation allocation = place("web");
        var busy = new Semaphore(0);
        var done = new Semaphore(0);
        Thread.startVirtualThread(() -> server.asLeader(_ -> {
            busy.release();
            done.acquireUninterruptibly();
            return true;
        }));
        busy.acquire();
        try {
            send(
                    session,
                    new NodeMessage.Reports(
                            7, Map.of(allocation.id(), AllocReport.PENDING.withStatus(ClientStatus.RUNNING))));
            send(session, new NodeMessage.Heartbeat());
            assertThat(BinaryCodec.read(ServerMessage.class, session.receive(Duration.ofMinutes(1))))
                    .isInstanceOf(ServerMessage.Alive.class);
        } finally {
            done.release();
        }
        assertThat(next(session, ServerMessage.Acknowledged.class).sequence()).isEqualTo(7);
        assertThat(server.state().allocations().at(allocation.id()).clientStatus())
                .isEqualTo(ClientStatus.RUNNING);
    }

    private Allocation place(String job) throws InterruptedException {
        server.submit(new JobCommand.RegisterJob(TestJob.service(job).build(), null, null, 0));
        return server.watches()
                .await(
                        List.of(WatchKey.Any.ALLOCATIONS),
                        state -> state.allocations().size() > 0,
                        Duration.ofMinutes(1))
                .allocations()
                .all()
                .findFirst()
                .orElseThrow();
    }

    private static NodeProfile profile(int number) {
        return new SimulatedNode(number, 1000, 1000, Map.of()).profile;
    }

    private String introduction() {
        return server.identities().introduce("", "default", Duration.ZERO);
    }

    private MessageStream join(NodeProfile node) throws IOException {
        MessageStream session = register(node, SECRET, introduction());
        next(session, ServerMessage.Alive.class);
        return session;
    }

    private String refusal(NodeProfile node, String secret, String token) throws IOException {
        return next(register(node, secret, token), ServerMessage.Refused.class).reason();
    }

    private MessageStream register(NodeProfile node, String secret, String token) throws IOException {
        MessageStream session = rpc.local().open(NodeMessage.STREAM);
        send(session, new NodeMessage.Register(node, new NodeCredentials(secret, token), true));
        return session;
    }

    private static Answer ask(MessageStream session, Query query) throws IOException {
        send(session, new NodeMessage.Watch(query));
        return next(session, ServerMessage.Answered.class).answer();
    }

    private static void send(MessageStream session, NodeMessage message) throws IOException {
        session.send(BinaryCodec.write(NodeMessage.class, message));
    }

    private static <M> M next(MessageStream session, Class<M> kind) throws IOException {
        return kind.cast(BinaryCodec.read(ServerMessage.class, session.receive()));
    }
}
