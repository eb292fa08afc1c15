package dev.caravan.node.identity;

import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.identity.Subject;
import dev.caravan.node.session.Session;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The node's own token, with which it calls the API. Its session rests on its secret instead, so the token is fetched
 * only when there is a use for it. Safe for any thread.
 */
public final class OwnIdentity {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Session session;
    private volatile @Nullable HeldIdentity held;

    public OwnIdentity(Session session) {
        this.session = session;
    }

    /** Has a new token signed, and returns it. */
    public String renew() throws IOException, InterruptedException {
        HeldIdentity fresh = HeldIdentity.received(session.sign(new Subject.OfNode(), PATIENCE), Instant.now());
        held = fresh;
        return fresh.jwt();
    }

    public Map<String, Object> claims() throws IOException, InterruptedException {
        HeldIdentity known = held;
        String jwt = known == null || known.isDue(Instant.now()) ? renew() : known.jwt();
        return JsonCodec.readMap(Object.class, Base64.getUrlDecoder().decode(jwt.split("\\.", -1)[1]));
    }
}
