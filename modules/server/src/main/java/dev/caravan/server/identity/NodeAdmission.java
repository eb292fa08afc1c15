package dev.caravan.server.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.caravan.model.Bytes;
import dev.caravan.model.Digest;
import dev.caravan.model.identity.NodeCredentials;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.server.Server;
import dev.caravan.server.leader.Leader;
import dev.caravan.state.Refusal;
import dev.caravan.state.command.NodeCommand;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a node that registers is who it says it is, and whether a new one may join. Safe for any thread. */
public final class NodeAdmission {
    private static final Logger LOG = LoggerFactory.getLogger(NodeAdmission.class);
    private static final int SHORTEST_SECRET = 16;
    /** A refused node tries again every few seconds, and a whole fleet may come with no tokens. */
    private static final Duration QUIET_TIME = Duration.ofSeconds(10);

    private final Server server;
    private Instant quietUntil = Instant.MIN;

    public NodeAdmission(Server server) {
        this.server = server;
    }

    /**
     * Returns the work for the leader's thread, which registers the node or throws a {@link Refusal}. What is slow is
     * done before, and what could race is decided there.
     */
    public Consumer<Leader> prepare(NodeProfile claimed, NodeCredentials credentials) {
        if (credentials.secret().length() < SHORTEST_SECRET) throw Refusal.invalid("a node must bring its secret");
        NodeProfile profile = claimed.withSecretDigest(digest(credentials.secret()));
        IdentitySettings.Enforcement enforcement =
                server.settings().identity().introduction().enforcement();
        Optional<String> fault = enforcement == IdentitySettings.Enforcement.NONE
                ? Optional.empty()
                : server.identities().faultOfIntroduction(credentials.introductionToken(), profile, server.state());
        return leader -> {
            Node known = leader.state().nodes().get(profile.id());
            if (known != null && !hasSecretOf(known.profile(), profile)) {
                throw refusal(
                        profile,
                        "its secret is not the one that its ID first came with. If it has lost its state, purge it");
            }
            // A token opens one pool, so moving to another takes a new one.
            boolean isNew = known == null || !known.profile().nodePool().equals(profile.nodePool());
            if (isNew && fault.isPresent()) {
                if (enforcement == IdentitySettings.Enforcement.STRICT) throw refusal(profile, fault.get());
                warn("admitted node %s (%s) although %s".formatted(profile.name(), profile.id(), fault.get()));
            }
            leader.propose(new NodeCommand.RegisterNode(profile));
        };
    }

    /** A node that was stored with no secret gets the first that comes. */
    private static boolean hasSecretOf(NodeProfile known, NodeProfile claimed) {
        Bytes expected = known.secretDigest();
        return expected == null
                || MessageDigest.isEqual(
                        expected.toArray(),
                        requireNonNull(claimed.secretDigest()).toArray());
    }

    private Refusal refusal(NodeProfile node, String reason) {
        warn("refused node %s (%s): %s".formatted(node.name(), node.id(), reason));
        return Refusal.invalid("Permission denied: " + reason);
    }

    private synchronized void warn(String message) {
        Instant now = Instant.now();
        if (now.isBefore(quietUntil)) {
            LOG.debug("{}", message);
        } else {
            LOG.warn("{}", message);
            quietUntil = now.plus(QUIET_TIME);
        }
    }

    private static Bytes digest(String secret) {
        return Bytes.copyOf(Digest.sha256(secret.getBytes(UTF_8)));
    }
}
