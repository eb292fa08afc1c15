package dev.caravan.server;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.cluster.LogApplier;
import dev.caravan.cluster.LogConfig;
import dev.caravan.cluster.LogStatus;
import dev.caravan.cluster.Member;
import dev.caravan.cluster.NotLeaderException;
import dev.caravan.cluster.RaftLog;
import dev.caravan.cluster.membership.Cluster;
import dev.caravan.cluster.membership.ClusterConfig;
import dev.caravan.model.Id;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.job.Job;
import dev.caravan.model.metrics.Series;
import dev.caravan.protocol.Audience;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.RpcServer;
import dev.caravan.server.acl.Acls;
import dev.caravan.server.acl.Replication;
import dev.caravan.server.identity.Identities;
import dev.caravan.server.job.Jobs;
import dev.caravan.server.keyring.RootKeys;
import dev.caravan.server.leader.Controls;
import dev.caravan.server.leader.GarbageCollector;
import dev.caravan.server.leader.Leader;
import dev.caravan.server.session.NodeSessions;
import dev.caravan.server.variable.Keyring;
import dev.caravan.server.variable.Variables;
import dev.caravan.server.watch.EventLog;
import dev.caravan.server.watch.Watches;
import dev.caravan.state.Applied;
import dev.caravan.state.Refusal;
import dev.caravan.state.Settings;
import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.Command;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/**
 * One server: its copy of the state, the log that feeds it and, while it leads, the loop that writes. Safe for any
 * thread. Requests block, and throw a {@link Refusal} when they cannot be granted.
 */
public final class Server implements AutoCloseable {

    private static final String READ_INDEX = "server.read-index";

    /** How long a request waits out an election before it is refused. */
    static final Duration LEADER_WAIT = Duration.ofSeconds(10);

    private volatile Consumer<Job> preparation = _ -> {};
    private final ServerSettings settings;
    private final InstantSource clock = InstantSource.system();
    private final Keyring keyring = new Keyring();
    private final Identities identities = new Identities(this);
    private final NodeSessions sessions = new NodeSessions(this);
    private final Acls acls = new Acls(this);
    private final Controls controls;
    private final Replication replication = new Replication(this);
    private final Replica replica;
    private final RaftLog log;
    private final Cluster cluster;
    private final RpcServer rpc;

    /** The log may give notices before it has finished opening. */
    private final CompletableFuture<Terms> terms = new CompletableFuture<>();

    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    private Server(ServerSettings settings, LogConfig logConfig, ClusterConfig clusterConfig, RpcServer rpc)
            throws IOException {
        this.settings = settings;
        acls.verifyWith(identities);
        this.rpc = rpc;
        controls = new Controls(settings.schedulers(), clock);
        replica = new Replica(settings.eventBufferSize(), sessions, controls.meters());
        RaftLog opened = null;
        try {
            log = opened = RaftLog.open(logConfig, rpc, new Applier());
            cluster = new Cluster(clusterConfig, log, rpc, new Host());
        } catch (IOException | RuntimeException e) {
            terms.cancel(false);
            if (opened != null) opened.close();
            throw e;
        }
    }

    /**
     * The other servers hear of it only after {@link #joinCluster}.
     *
     * @throws IOException with a message for the operator, if the log's folder or the gossip port cannot be used
     */
    public static Server open(ServerSettings settings, LogConfig log, ClusterConfig cluster, RpcServer rpc)
            throws IOException {
        Server server = new Server(settings, log, cluster, rpc);
        server.terms.complete(new Terms(server.log, server.cluster, server.replica, server::newLeader));
        server.sessions.serveOn(rpc);
        rpc.register(READ_INDEX, Audience.OWN_SERVERS, (stream, _) -> server.tellReadIndex(stream));
        return server;
    }

    /** To be called once the RPC port listens. */
    public void joinCluster() {
        replication.start(rpc);
        cluster.start(rpc);
    }

    public Cluster cluster() {
        return cluster;
    }

    public Controls controls() {
        return controls;
    }

    public Backups backups() {
        return new Backups(this, terms.join());
    }

    public AutopilotConfiguration autopilotIn(State state) {
        return requireNonNullElse(state.settings().autopilot(), settings.autopilot());
    }

    public ServerSettings settings() {
        return settings;
    }

    /** What this server has applied so far, which may lag behind the cluster. */
    public State state() {
        return replica.state();
    }

    /** A state that holds every write acknowledged before this call. */
    public State consistentState() {
        Optional<MessageStream> leader = openToLeader(READ_INDEX);
        if (leader.isEmpty()) {
            await(log.barrier());
            return state();
        }
        try (MessageStream stream = leader.get()) {
            byte[] index = stream.receive(LEADER_WAIT);
            if (index == null) throw noLeader();
            return replica.awaitIndex(ByteBuffer.wrap(index).getLong(), LEADER_WAIT);
        } catch (IOException _) {
            throw noLeader();
        }
    }

    private void tellReadIndex(MessageStream stream) throws IOException {
        try {
            stream.send(ByteBuffer.allocate(Long.BYTES)
                    .putLong(consistentState().index())
                    .array());
        } catch (Refusal refusal) {
            throw new IOException(refusal.reason(), refusal);
        }
    }

    /** Waits out an election, and is empty if this server leads. The caller must close the stream. */
    public Optional<MessageStream> openToLeader(String stream) {
        return terms.join().openToLeader(stream);
    }

    /** Returns once the command is on disk. */
    public Applied submit(Command command) {
        return asLeader(leader -> leader.propose(command));
    }

    /** Runs quick work on the leader's thread, and returns once all that it saw and proposed is on disk. */
    public <T> T asLeader(Function<Leader, T> work) {
        return await(leaderLoop().submit(work));
    }

    /** Forgets all that has ended, however recently, and returns the index. */
    public long collectGarbage() {
        return asLeader(leader -> {
            GarbageCollector.collect(leader, ServerSettings.Retention.NONE);
            return leader.state().index();
        });
    }

    /** Notes that a node is alive, and returns how soon it should say so again. */
    public Duration heartbeat(Id node) {
        return leaderLoop().heartbeats().beat(node, clock.instant());
    }

    /** Sets what is done outside the cluster for each valid job that is submitted. It may throw a {@link Refusal}. */
    public void beforeRegistering(Consumer<Job> step) {
        preparation = step;
    }

    public void prepareFor(Job job) {
        preparation.accept(job);
    }

    public Jobs jobs() {
        return new Jobs(this);
    }

    public Acls acls() {
        return acls;
    }

    public Variables variables() {
        return new Variables(this, keyring);
    }

    public RootKeys rootKeys() {
        return new RootKeys(this, keyring);
    }

    public Identities identities() {
        return identities;
    }

    public Watches watches() {
        return replica.watches();
    }

    public EventLog events() {
        return replica.events();
    }

    public NodeSessions nodes() {
        return sessions;
    }

    /** Whether it leads, and has applied all that earlier leaders wrote. */
    public boolean isLeader() {
        return terms.join().leads();
    }

    public LogStatus logStatus() {
        return log.status();
    }

    /** The RPC addresses of the region's servers. */
    public List<String> peers() {
        return logStatus().members().stream().map(Member::address).toList();
    }

    /** Completes if the log stops for good, as on a full disk. The process should then end. */
    public CompletableFuture<Throwable> failure() {
        return failure;
    }

    @Override
    public void close() throws IOException {
        replication.close();
        try (log) {
            cluster.close();
        }
    }

    public static Refusal noLeader() {
        return Refusal.unavailable("No cluster leader");
    }

    private LeaderLoop leaderLoop() {
        return terms.join().loop();
    }

    static <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof NotLeaderException) throw noLeader();
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private Leader newLeader(State committed) {
        RandomGenerator random = RandomGeneratorFactory.of("Xoshiro256PlusPlus").create(keyring.newSeed());
        Leader leader = new Leader(committed, settings, controls, clock, random);
        Settings.RootKey firstKey = committed.settings().rootKeys().isEmpty()
                ? keyring.newKey(clock.instant(), null)
                        .withCreateIndex(committed.index() + 1)
                        .withModifyIndex(committed.index() + 1)
                : null;
        leader.propose(new ClusterCommand.Initialize(
                settings.scheduler(), settings.jobs().trackedVersions(), firstKey));
        if (committed.settings().autopilot() == null)
            leader.propose(new ClusterCommand.ConfigureAutopilot(settings.autopilot(), null));
        // With others, the level waits for their word.
        if (log.status().members().size() == 1)
            leader.propose(
                    new ClusterCommand.RaiseFeatureLevel(cluster.gossip().self().featureLevel()));
        return leader;
    }

    private final class Applier implements LogApplier {
        @Override
        public Object apply(byte[] entry) {
            return replica.apply(entry);
        }

        @Override
        public Snapshot snapshot() {
            State captured = replica.state();
            return out -> StateFormat.writeSnapshot(captured, out);
        }

        @Override
        public void restore(InputStream snapshot) throws IOException {
            try {
                replica.restore(StateFormat.readSnapshot(snapshot));
            } catch (CodecException | IllegalStateException e) {
                throw new IOException("cannot read the snapshot: " + e.getMessage(), e);
            }
        }

        @Override
        public void leaderReady() {
            controls.meters().count(Series.named("raft.state.leader"));
            opened().ifPresent(Terms::begin);
        }

        @Override
        public void leadershipLost() {
            controls.meters().count(Series.named("raft.state.follower"));
            opened().ifPresent(Terms::end);
            sessions.closeAll();
        }

        private Optional<Terms> opened() {
            return terms.thenApply(Optional::of)
                    .exceptionally(_ -> Optional.empty())
                    .join();
        }

        @Override
        public void failed(Throwable cause) {
            failure.complete(cause);
        }
    }

    private final class Host implements Cluster.Host {
        @Override
        public AutopilotConfiguration autopilot() {
            return autopilotIn(state());
        }

        @Override
        public int featureLevel() {
            return state().settings().featureLevel();
        }

        @Override
        public void raiseFeatureLevel(int level) {
            submit(new ClusterCommand.RaiseFeatureLevel(level));
        }

        @Override
        public void giveUp(IOException cause) {
            failure.complete(cause);
        }
    }
}
