package dev.caravan.server.identity;

import com.nimbusds.jose.jwk.RSAKey;
import dev.caravan.model.Id;
import dev.caravan.model.acl.Claims;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.identity.SignedIdentity;
import dev.caravan.model.identity.Subject;
import dev.caravan.model.job.Identity;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.server.Server;
import dev.caravan.server.acl.IdentityVerifier;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Issues and reads the cluster's own JWTs: of workloads, of nodes, and those that introduce a node. Each is signed when
 * it is asked for, and none is stored. Safe for any thread; a request may throw a {@link Refusal}.
 */
public final class Identities implements IdentityVerifier {
    private static final List<String> OWN_AUDIENCE = List.of("nomadproject.io");
    private static final Duration DEFAULT_NODE_TTL = Duration.ofDays(1);
    private static final String NODE_ID = "nomad_node_id";
    private static final String NODE_NAME = "nomad_node_name";
    private static final String NODE_POOL = "nomad_node_pool";

    private final Server server;
    private @Nullable Jwts jwts;

    public Identities(Server server) {
        this.server = server;
    }

    /** For a node that has proved who it is. It gets only its own, and those of what it is still running. */
    public SignedIdentity sign(Id asker, Subject subject) {
        State state = server.state();
        NodeProfile node = state.nodes()
                .find(asker)
                .orElseThrow(() -> Refusal.notFound("node"))
                .profile();
        return switch (subject) {
            case Subject.OfNode() -> signNode(node, state);
            case Subject.OfTask task ->
                sign(WorkloadClaims.ofTask(
                        runningOn(asker, task.allocation(), state),
                        task,
                        node,
                        region(),
                        server.settings().identity().vaultClaims()));
            case Subject.OfService service ->
                sign(WorkloadClaims.ofService(runningOn(asker, service.allocation(), state), service, region()));
        };
    }

    /**
     * A token that lets new nodes join a pool.
     *
     * @param nodeName empty for any
     * @param ttl zero for the default; it is cut to the longest that the settings allow
     */
    public String introduce(String nodeName, String pool, Duration ttl) {
        if (ttl.isNegative()) throw Refusal.invalid("the TTL must not be negative");
        if (pool.equals(NodePool.ALL)) throw Refusal.invalid("no node can join the node pool \"all\"");
        IdentitySettings.Introduction settings = server.settings().identity().introduction();
        Duration granted = Collections.min(List.of(ttl.isZero() ? settings.defaultTtl() : ttl, settings.maxTtl()));
        return jwts().sign(
                        String.join(":", "node-introduction", region(), pool, nodeName, "default"),
                        OWN_AUDIENCE,
                        granted,
                        Map.of(NODE_NAME, nodeName, NODE_POOL, pool));
    }

    /** Why a token does not introduce this node; empty if it does. */
    Optional<String> faultOfIntroduction(String jwt, NodeProfile node, State state) {
        if (jwt.isEmpty()) return Optional.of("it has no introduction token");
        Map<String, Object> claims = jwts().verify(jwt, state).orElse(Map.of());
        if (!(claims.get(NODE_NAME) instanceof String name))
            return Optional.of("its introduction token is not valid, or has expired");
        if (!name.isEmpty() && !name.equals(node.name()))
            return Optional.of("its introduction token is for a node of another name");
        return node.nodePool().equals(claims.get(NODE_POOL))
                ? Optional.empty()
                : Optional.of("its introduction token is for another node pool");
    }

    @Override
    public Optional<Claims> verify(String jwt, State state) {
        Map<String, Object> claims = jwts().verify(jwt, state).orElse(Map.of());
        if (claims.get(NODE_ID) instanceof String node)
            return state.nodes().find(Id.parse(node)).map(known -> new Claims.OfNode(known.id()));
        if (!(claims.get(WorkloadClaims.ALLOCATION) instanceof String id)) return Optional.empty();
        String task = String.valueOf(claims.getOrDefault(WorkloadClaims.TASK, ""));
        return state.allocations().find(Id.parse(id)).map(allocation -> claimsOf(allocation, task));
    }

    /** As whom a task acts. */
    public static Claims.OfWorkload claimsOf(Allocation allocation, String task) {
        return new Claims.OfWorkload(
                allocation.job().namespace(),
                allocation.job().familyId(),
                allocation.taskGroup(),
                task,
                allocation.id());
    }

    /** As JSON Web Keys. Only the leader can make a signing key that is still missing, and one that is has signed nothing. */
    public List<Map<String, Object>> publicKeys(State state) {
        return state.settings().rootKeys().stream()
                .filter(key -> server.isLeader() || !key.signingKey().isEmpty())
                .map(jwts()::publicHalf)
                .toList();
    }

    /** For the assertions by which the cluster proves itself to an OIDC provider. */
    public RSAKey activeSigningKey() {
        return jwts().activeKey();
    }

    private SignedIdentity sign(WorkloadClaims workload) {
        Identity identity = workload.identity();
        return new SignedIdentity(
                jwts().sign(workload.subject(), identity.audience(), identity.ttl(), workload.claims()),
                identity.ttl());
    }

    private SignedIdentity signNode(NodeProfile node, State state) {
        Duration ttl = state.nodePools()
                .find(node.nodePool())
                .map(NodePool::nodeIdentityTtl)
                .filter(Duration::isPositive)
                .orElse(DEFAULT_NODE_TTL);
        Map<String, Object> claims = new TreeMap<>(Map.of(
                NODE_ID, node.id().toString(), NODE_POOL, node.nodePool(), "nomad_node_datacenter", node.datacenter()));
        if (!node.nodeClass().isEmpty()) claims.put("nomad_node_class", node.nodeClass());
        return new SignedIdentity(
                jwts().sign(
                                String.join(
                                        ":",
                                        "node",
                                        region(),
                                        node.nodePool(),
                                        node.id().toString(),
                                        "default"),
                                OWN_AUDIENCE,
                                ttl,
                                claims),
                ttl);
    }

    private static Allocation runningOn(Id node, Id id, State state) {
        return state.allocations()
                .find(id)
                .filter(allocation -> allocation.nodeId().equals(node)
                        && !allocation.clientStatus().hasEnded())
                .orElseThrow(() -> Refusal.invalid("this node does not run the allocation " + id));
    }

    private String region() {
        return server.settings().region();
    }

    /** Made on first use, which keeps its library out of a server's start. */
    private synchronized Jwts jwts() {
        if (jwts == null) jwts = new Jwts(server);
        return jwts;
    }
}
