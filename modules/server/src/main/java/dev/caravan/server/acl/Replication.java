package dev.caravan.server.acl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.acl.AclSettings;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.protocol.Audience;
import dev.caravan.protocol.MessageStream;
import dev.caravan.protocol.RpcServer;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Refusal;
import dev.caravan.state.SharedAcls;
import dev.caravan.state.State;
import dev.caravan.state.command.AclCommand;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.Command;
import dev.caravan.state.command.QuotaCommand;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a region's ACLs, namespaces, quotas and node pools like those of the authoritative one. The region's leader opens a
 * stream with its replication token, and any server there sends the whole picture, and again whenever that changes.
 */
public final class Replication implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replication.class);
    private static final String STREAM = "acl.replicate";
    private static final List<WatchKey> WATCHED =
            List.of(WatchKey.Any.ACLS, WatchKey.Any.NAMESPACES, WatchKey.Any.NODE_POOLS, WatchKey.Any.QUOTAS);
    /** How often an unchanged picture is sent, so that each end finds out if the other is gone. */
    private static final Duration REFRESH = Duration.ofSeconds(30);
    /** Changes within this time go as one. */
    private static final Duration PACE = Duration.ofMillis(100);

    private static final Duration RETRY = Duration.ofSeconds(1);

    private record Picture(
            SharedAcls acls, List<Namespace> namespaces, List<NodePool> nodePools, List<QuotaSpec> quotas) {
        static Picture of(State state) {
            return new Picture(
                    SharedAcls.of(state.acl()),
                    state.namespaces()
                            .all()
                            .map(row -> row.withCreateIndex(0).withModifyIndex(0))
                            .toList(),
                    state.nodePools()
                            .all()
                            .filter(pool -> !pool.isBuiltIn())
                            .map(row -> row.withCreateIndex(0).withModifyIndex(0))
                            .toList(),
                    state.quotas()
                            .all()
                            .map(row -> row.withCreateIndex(0).withModifyIndex(0))
                            .toList());
        }
    }

    private final Server server;
    private final Thread follower = Thread.ofVirtual().name("acl-replication").unstarted(this::followWhileLeading);
    private final Set<String> warned = new HashSet<>();

    public Replication(Server server) {
        this.server = server;
    }

    public void start(RpcServer rpc) {
        rpc.register(STREAM, Audience.ANY_SERVER, (stream, _) -> serve(stream));
        if (server.settings().acl().replicatesInto(server.settings().region())) follower.start();
    }

    @Override
    public void close() {
        follower.interrupt();
    }

    private void serve(MessageStream stream) throws IOException, InterruptedException {
        // With ACLs off there is nothing here, and the other region would delete all of its own.
        if (!server.acls().areOn()) throw new IOException("its ACLs are not enabled");
        String secret = new String(requireNonNullElse(stream.receive(REFRESH), new byte[0]), UTF_8);
        try {
            while (true) {
                // A server that has fallen behind would bring deleted tokens back.
                Picture sent = Picture.of(server.consistentState());
                if (server.acls()
                        .authenticate(secret)
                        .filter(caller -> caller.acl().isManagement())
                        .isEmpty())
                    throw new IOException(
                            "Permission denied: acl.replication_token must be a management token of that region");
                stream.send(BinaryCodec.write(Picture.class, sent));
                Thread.sleep(PACE);
                server.watches().await(WATCHED, state -> !Picture.of(state).equals(sent), REFRESH);
            }
        } catch (Refusal refusal) {
            throw new IOException(refusal.reason(), refusal);
        }
    }

    private void followWhileLeading() {
        AclSettings settings = server.settings().acl();
        try {
            while (true) {
                try {
                    if (server.isLeader()) follow(settings);
                } catch (IOException | RuntimeException e) {
                    if (Thread.currentThread().isInterrupted()) return;
                    warnOnce("cannot replicate from region " + settings.authoritativeRegion() + ": " + e.getMessage());
                }
                Thread.sleep(RETRY);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void follow(AclSettings settings) throws IOException {
        try (MessageStream stream = server.cluster().openToRegion(settings.authoritativeRegion(), STREAM)) {
            stream.send(settings.replicationToken().getBytes(UTF_8));
            Duration patience = REFRESH.multipliedBy(2);
            byte[] message = stream.receive(patience);
            LOG.info("replicating from region {}", settings.authoritativeRegion());
            warned.clear();
            for (; message != null && server.isLeader(); message = stream.receive(patience))
                adopt(BinaryCodec.read(Picture.class, message));
        }
    }

    private void adopt(Picture wanted) {
        Picture own = Picture.of(server.consistentState());
        server.submit(new AclCommand.ReplicateAcls(
                wanted.acls().without(own.acls()), own.acls().without(wanted.acls())));
        // A namespace needs its quota, and a quota cannot go while a namespace names it.
        add(own.quotas(), wanted.quotas(), QuotaCommand.PutQuota::new);
        match(
                own.namespaces(),
                wanted.namespaces(),
                Namespace::name,
                ClusterCommand.PutNamespace::new,
                ClusterCommand.DeleteNamespace::new);
        match(
                own.nodePools(),
                wanted.nodePools(),
                NodePool::name,
                ClusterCommand.PutNodePool::new,
                ClusterCommand.DeleteNodePool::new);
        prune(own.quotas(), wanted.quotas(), QuotaSpec::name, QuotaCommand.DeleteQuota::new);
    }

    private <T> void match(
            List<T> own,
            List<T> wanted,
            Function<T, String> name,
            Function<T, Command> put,
            Function<String, Command> delete) {
        add(own, wanted, put);
        prune(own, wanted, name, delete);
    }

    private <T> void add(List<T> own, List<T> wanted, Function<T, Command> put) {
        Set<T> present = new HashSet<>(own);
        wanted.stream().filter(row -> !present.contains(row)).map(put).forEach(server::submit);
    }

    /** What is still in use here is not deleted until it no longer is. */
    private <T> void prune(List<T> own, List<T> wanted, Function<T, String> name, Function<String, Command> delete) {
        Set<String> kept = wanted.stream().map(name).collect(Collectors.toSet());
        for (String gone :
                own.stream().map(name).filter(each -> !kept.contains(each)).toList()) {
            try {
                server.submit(delete.apply(gone));
            } catch (Refusal refusal) {
                if (refusal.kind() == Refusal.Kind.UNAVAILABLE) throw refusal;
                warnOnce("keeping what the authoritative region does not have: " + refusal.reason());
            }
        }
    }

    private void warnOnce(String warning) {
        if (warned.add(warning)) LOG.warn("{}", warning);
    }
}
