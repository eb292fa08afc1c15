package dev.caravan.node;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.drivers.Driver;
import dev.caravan.linux.Account;
import dev.caravan.linux.Signal;
import dev.caravan.model.Id;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.metrics.Gauges;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.session.Answer;
import dev.caravan.model.session.Query;
import dev.caravan.model.session.ServerMessage;
import dev.caravan.node.allocation.Allocations;
import dev.caravan.node.allocation.Facilities;
import dev.caravan.node.allocation.LocalAllocation;
import dev.caravan.node.allocation.NodeGauges;
import dev.caravan.node.allocation.RemoteDisks;
import dev.caravan.node.allocation.TaskMetrics;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.consul.NodeConsul;
import dev.caravan.node.dns.ServiceDns;
import dev.caravan.node.error.NodeException;
import dev.caravan.node.files.FolderChanges;
import dev.caravan.node.files.Staging;
import dev.caravan.node.fingerprint.NodeMetadata;
import dev.caravan.node.fingerprint.Profile;
import dev.caravan.node.identity.Credentials;
import dev.caravan.node.identity.OwnIdentity;
import dev.caravan.node.identity.TaskSocket;
import dev.caravan.node.network.Networks;
import dev.caravan.node.secret.SecretPlugins;
import dev.caravan.node.service.Prober;
import dev.caravan.node.session.SelfDrain;
import dev.caravan.node.session.Servers;
import dev.caravan.node.session.Session;
import dev.caravan.node.session.SessionListener;
import dev.caravan.node.session.Watches;
import dev.caravan.node.stats.HostMeter;
import dev.caravan.node.stats.HostStats;
import dev.caravan.node.vault.NodeVault;
import dev.caravan.node.volume.LocalVolumes;
import dev.caravan.protocol.MessageStream;
import dev.caravan.supervisor.Supervisor;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The node in this process: it runs what the servers assign to it. This is all that the agent and the API see of it.
 *
 * <p>Safe for any thread. Requests that cannot be met are refused with a {@link NodeException}.
 */
public final class LocalNode implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalNode.class);
    private static final Duration FINGERPRINT_INTERVAL = Duration.ofSeconds(30);
    private static final Duration STOP_GRACE = Duration.ofSeconds(5);
    private static final String DEFAULT_ENV_DENYLIST =
            "CARAVAN_TOKEN,NOMAD_TOKEN,NOMAD_LICENSE,CONSUL_TOKEN,CONSUL_HTTP_TOKEN,"
                    + "CONSUL_HTTP_TOKEN_FILE,CONSUL_LICENSE,VAULT_TOKEN,VAULT_LICENSE,AWS_ACCESS_KEY_ID,"
                    + "AWS_SECRET_ACCESS_KEY,AWS_SESSION_TOKEN,GOOGLE_APPLICATION_CREDENTIALS,"
                    + "CARAVAN_CLIENT_INTRO_TOKEN,NOMAD_CLIENT_INTRO_TOKEN";

    /** Serves an HTTP request that a server passes on to this node. The stream is closed afterwards. */
    public interface TunnelHandler {
        void serve(MessageStream stream) throws IOException;
    }

    private final NodeConfig config;
    private final Servers servers;
    private final FileChannel lock;
    private final Supervisor supervisor;
    private final Profile profile;
    private final Facilities facilities;
    private final Allocations allocations;
    private final HostMeter meter;
    private final LocalVolumes volumes;
    private final OwnIdentity identity;
    private final @Nullable ServiceDns dns;
    private volatile boolean leaving;

    private LocalNode(NodeConfig config, Servers servers, FileChannel lock, Supervisor supervisor) throws IOException {
        this.config = config;
        this.servers = servers;
        this.lock = lock;
        this.supervisor = supervisor;
        Map<String, Driver> drivers = InstalledDrivers.load(config, supervisor);
        boolean asRoot = Account.currentUid() == 0;
        var networks = new Networks(config, drivers, asRoot);
        profile = new Profile(config, networks);
        profile.fingerprint(drivers);
        volumes = LocalVolumes.open(config, profile);
        var consul = new NodeConsul(config, profile);
        var vault = new NodeVault(config);
        if (config.allows("fingerprint", "vault")) vault.fingerprint(found -> profile.offerAttributes("vault.", found));
        var secretPlugins = new SecretPlugins(config.commonPluginFolder());
        profile.offerAttributes(SecretPlugins.ATTRIBUTES, secretPlugins.fingerprint());
        var session = new Session(servers, profile.get(), Credentials.load(config), false);
        identity = new OwnIdentity(session);
        profile.whenChanged(session::register);
        // Vault may have been found meanwhile.
        session.register(profile.get());

        var inherited = new HashMap<>(System.getenv());
        inherited.keySet().removeAll(config.listOption("env.denylist", DEFAULT_ENV_DENYLIST));
        var timers = new ScheduledThreadPoolExecutor(
                1, Thread.ofVirtual().name("node-timers").factory());
        timers.setRemoveOnCancelPolicy(true);
        facilities = new Facilities(
                config,
                config.allocFolder().toRealPath(),
                drivers,
                networks,
                profile,
                inherited,
                session,
                new CompletableFuture<>(),
                new CompletableFuture<>(),
                new Watches(session),
                consul,
                vault,
                secretPlugins,
                new Prober(),
                new FolderChanges(),
                new TaskMetrics(),
                timers,
                asRoot);
        HostPort dnsAddress = config.serviceDns();
        dns = dnsAddress == null ? null : ServiceDns.open(dnsAddress, facilities.watches(), session::isConnected);
        meter = new HostMeter(facilities.allocFolder());
        Staging.clear(facilities.allocFolder());
        allocations = Allocations.restore(facilities);
    }

    /**
     * Starts the supervisor in the background, fingerprints the machine, and takes back the tasks of an earlier agent.
     * It needs no server yet, so call it beside the rest of the start-up, and then {@link #connect}.
     *
     * @throws IOException with a message for the operator
     */
    public static LocalNode open(NodeConfig config, Servers servers) throws IOException {
        for (NodeProfile.HostVolume volume : config.hostVolumes().values()) {
            if (!Files.exists(Path.of(volume.path())))
                throw new IOException(
                        "the path of host_volume \"%s\" does not exist: %s".formatted(volume.name(), volume.path()));
        }
        makeFolder(config.stateFolder(), "rwx------");
        makeFolder(config.allocFolder(), "rwx--x--x");
        FileChannel lock = lock(config.stateFolder());
        Supervisor supervisor = Supervisor.open(config.stateFolder().resolve("supervisor"), LOG::warn);
        try {
            return new LocalNode(config, servers, lock, supervisor);
        } catch (IOException | RuntimeException e) {
            supervisor.close();
            lock.close();
            throw e;
        }
    }

    /** Registers with a server in the background, and stays registered. */
    public void connect(TunnelHandler tunnels, RemoteDisks disks, TaskSocket.Api taskApi) {
        consul().registrar().start(true);
        facilities.taskApi().complete(taskApi);
        facilities.remoteDisks().complete(disks);
        allocations.disconnected(Instant.now());
        session().start(new SessionListener() {
            @Override
            public void assigned(ServerMessage.Assignments assignments) {
                allocations.assign(assignments);
            }

            @Override
            public void connectionChanged(boolean connected) {
                if (connected) LOG.info("node registration complete: node_id={}", id());
                if (connected && !leaving) selfDrain().undo();
                allocations.disconnected(connected ? null : silentSince());
            }

            @Override
            public void answered(Query query, Answer answer) {
                facilities.watches().update(query, answer);
            }

            @Override
            public void serveTunnel(MessageStream stream) throws IOException {
                tunnels.serve(stream);
            }
        });
        repeat(FINGERPRINT_INTERVAL, () -> profile.fingerprint(facilities.drivers()));
        repeat(config.collecting().interval(), allocations::collectSurplus);
        if (dns != null) repeat(Duration.ofMinutes(1), dns::forgetIdle);
        // The first call into the C library links it, which the first task should not wait for.
        Thread.startVirtualThread(
                () -> Signal.SIGNULL.sendTo((int) ProcessHandle.current().pid()));
    }

    /** A connection that hangs is given up only after a while, but the servers count from the heartbeat that they missed. */
    private Instant silentSince() {
        Instant missed = session().lastContact().plus(session().heartbeatInterval());
        return Collections.min(List.of(missed, Instant.now()));
    }

    /** Returns once its allocations have ended, or the deadline has passed. */
    public void drain(SelfDrain.Settings settings) throws IOException, InterruptedException {
        leaving = true;
        selfDrain().drain(settings, () -> allocations.unfinished().stream());
    }

    private SelfDrain selfDrain() {
        return new SelfDrain(session(), config.stateFolder());
    }

    public Id id() {
        return profile.get().id();
    }

    public OwnIdentity identity() {
        return identity;
    }

    public NodeProfile profile() {
        return profile.get();
    }

    /** Tells the servers whether the agent's API speaks TLS, which a reload can change. */
    public void noteHttps(boolean isServed) {
        profile.noteHttps(isServed);
    }

    /** Whether and since when it is in touch with a server. */
    public Session session() {
        return facilities.session();
    }

    /** The servers that it knows, and the connection to the one in use. */
    public Servers servers() {
        return servers;
    }

    /** An allocation that runs here, or whose files are still here. */
    public Optional<LocalAllocation> allocation(Id id) {
        return allocations.find(id);
    }

    public int allocationCount() {
        return allocations.count();
    }

    /** Deletes the files of one allocation that has ended. */
    public void collect(Id allocation) {
        allocations.collect(allocation);
    }

    /** Deletes the files of every allocation that has ended. */
    public void collectAll() {
        allocations.collectAll();
    }

    public HostStats hostStats() throws InterruptedException {

        try {
            return meter.measure(profile.get().nodeResources().cpu().mhzPerCore());
        } catch (IOException e) {
            throw NodeException.failed("cannot measure the machine", e);
        }
    }

    public TaskMetrics taskMetrics() {
        return facilities.metrics();
    }

    /** The counts of its allocations are always read, and what the machine and its tasks use only if that is asked for. */
    public void readGauges(boolean ofMachine, boolean ofTasks, Gauges gauges) throws InterruptedException {
        String status = session().isConnected()
                ? "ready"
                : session().awaitRegistered(Duration.ZERO) ? "disconnected" : "initializing";
        NodeGauges own =
                new NodeGauges(profile(), status, WireNames.of(session().eligibility()), gauges);
        List<LocalAllocation> all = allocations.list();
        own.allocations(all);
        if (ofMachine) own.host(hostStats());
        if (ofTasks) taskMetrics().read(all, gauges);
    }

    public NodeConsul consul() {
        return facilities.consul();
    }

    public LocalVolumes volumes() {
        return volumes;
    }

    /** Takes up the secrets plugins that have been added, changed or removed. */
    public void findSecretPlugins() {
        profile.offerAttributes(
                SecretPlugins.ATTRIBUTES, facilities.secretPlugins().fingerprint());
    }

    public NodeMetadata metadata() {
        return profile.metadata();
    }

    /** Sets the entries that have a value, and unsets those with null. The change survives a restart. */
    public NodeMetadata applyMetadata(Map<String, @Nullable String> changes) {
        return profile.applyMetadata(changes);
    }

    /** Leaves the tasks running for the next agent; in dev mode it stops them and deletes their files. */
    @Override
    public void close() throws IOException {
        if (dns != null) dns.close();
        session().close();
        try {
            if (config.devMode()) allocations.discardAll(config.maxKillTimeout().plus(STOP_GRACE));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        allocations.close();
        facilities.timers().shutdownNow();
        facilities.prober().close();
        facilities.consul().close();
        facilities.vault().close();
        facilities.changes().close();
        servers.close();
        supervisor.close();
        lock.close();
    }

    /** The next round is timed from the end of this one, which runs off the timers' thread. */
    private void repeat(Duration interval, Runnable chore) {
        Runnable round = () -> {
            try {
                chore.run();
            } finally {
                if (!facilities.timers().isShutdown()) repeat(interval, chore);
            }
        };
        var _ = facilities
                .timers()
                .schedule(() -> Thread.startVirtualThread(round), interval.toNanos(), TimeUnit.NANOSECONDS);
    }

    private static void makeFolder(Path folder, String permissions) throws IOException {
        if (Files.isDirectory(folder)) return;
        try {
            Files.setPosixFilePermissions(
                    Files.createDirectories(folder), PosixFilePermissions.fromString(permissions));
        } catch (FileSystemException e) {
            throw new IOException(
                    "cannot make the folder " + folder + ": " + requireNonNullElse(e.getReason(), "permission denied"),
                    e);
        }
    }

    private static FileChannel lock(Path folder) throws IOException {
        FileChannel channel =
                FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() != null) return channel;
        channel.close();
        throw new IOException("another agent is using " + folder);
    }
}
