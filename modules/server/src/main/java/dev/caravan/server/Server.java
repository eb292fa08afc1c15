package dev.caravan.server;

import dev.caravan.cluster.LogApplier;
import dev.caravan.cluster.LogConfig;
import dev.caravan.cluster.LogStatus;
import dev.caravan.cluster.Member;
import dev.caravan.cluster.NotLeaderException;
import dev.caravan.cluster.RaftLog;
import dev.caravan.cluster.ReplicatedLog;
import dev.caravan.model.Id;
import dev.caravan.model.codec.CodecException;
import dev.caravan.protocol.RpcServer;
import dev.caravan.server.job.Jobs;
import dev.caravan.server.leader.GarbageCollector;
import dev.caravan.server.leader.Leader;
import dev.caravan.server.session.NodeSessions;
import dev.caravan.server.variable.Keyring;
import dev.caravan.server.variable.Variables;
import dev.caravan.server.watch.EventLog;
import dev.caravan.server.watch.Watches;
import dev.caravan.state.Applied;
import dev.caravan.state.Feature;
import dev.caravan.state.Refusal;
import dev.caravan.state.Settings;
import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.Command;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server: its copy of the state, the log that feeds it and, while it leads, the loop that writes. Safe for any
 * thread. Requests block, and throw a {@link Refusal} when they cannot be granted.
 */
public final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    /** How long a request waits out an election before it is refused. */
    private static final Duration LEADER_WAIT = Duration.ofSeconds(10);

    private final ServerSettings settings;
    private final InstantSource clock = InstantSource.system();
    private final Keyring keyring = new Keyring();
    private final NodeSessions sessions = new NodeSessions(this);
    private final Replica replica;
    private final CompletableFuture<ReplicatedLog> log = new CompletableFuture<>();
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();

    /** Complete while this server leads. */
    private volatile CompletableFuture<LeaderLoop> term = new CompletableFuture<>();

    private Server(ServerSettings settings) {
        this.settings = settings;
        replica = new Replica(settings.eventBufferSize(), sessions);
    }

    /** @throws IOException with a message for the operator, if the log's folder cannot be used */
    public static Server open(ServerSettings settings, LogConfig config, RpcServer rpc) throws IOException {
        Server server = new Server(settings);
        server.log.complete(RaftLog.open(config, rpc, server.new Applier()));
        server.sessions.serveOn(rpc);
        return server;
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
        leaderLoop();
        await(log.join().barrier());
        return state();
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

    public Jobs jobs() {
        return new Jobs(this);
    }

    public Variables variables() {
        return new Variables(this, keyring);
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
        return term.isDone();
    }

    public LogStatus logStatus() {
        return log.join().status();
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
    public void close() {
        log.join().close();
    }

    private LeaderLoop leaderLoop() {
        try {
            return term.get(LEADER_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException _) {
            throw Refusal.unavailable("No cluster leader");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Refusal.unavailable("the server is shutting down");
        }
    }

    private static <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof NotLeaderException) throw Refusal.unavailable("No cluster leader");
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private Leader newLeader(State committed) {
        RandomGenerator random = RandomGeneratorFactory.of("Xoshiro256PlusPlus").create(keyring.newSeed());
        Leader leader = new Leader(committed, settings, clock, random);
        Settings.RootKey firstKey = committed.settings().rootKeys().isEmpty() ? keyring.newKey(clock.instant()) : null;
        leader.propose(new ClusterCommand.Initialize(
                settings.scheduler(), settings.jobs().trackedVersions(), firstKey));
        leader.propose(new ClusterCommand.RaiseFeatureLevel(Feature.LATEST_LEVEL));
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
            LeaderLoop loop = new LeaderLoop(log.join(), replica, Server.this::newLeader);
            loop.start();
            term.complete(loop);
            LOG.info("cluster leadership acquired");
        }

        @Override
        public void leadershipLost() {
            CompletableFuture<LeaderLoop> ended = term;
            term = new CompletableFuture<>();
            if (ended.isDone()) ended.join().close();
            sessions.closeAll();
            LOG.info("cluster leadership lost");
        }

        @Override
        public void failed(Throwable cause) {
            failure.complete(cause);
        }
    }
}
