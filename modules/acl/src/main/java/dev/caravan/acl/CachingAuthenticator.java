package dev.caravan.acl;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A client's view of tokens: it asks a server, and goes by the answer for a while. */
public final class CachingAuthenticator implements Authenticator {
    private static final int MOST_TOKENS = 512;

    /** Asks a server. */
    @FunctionalInterface
    public interface Source {
        /** Empty if the server refuses the secret. */
        Optional<Principal.Described> describe(String secret) throws IOException;
    }

    private record Known(Principal principal, Instant until) {}

    private final Source servers;
    private final Duration ttl;
    private final InstantSource clock;
    private final Map<String, Known> bySecret = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Known> eldest) {
            return size() > MOST_TOKENS;
        }
    });

    public CachingAuthenticator(Source servers, Duration ttl, InstantSource clock) {
        this.servers = servers;
        this.ttl = ttl;
        this.clock = clock;
    }

    /** @throws UncheckedIOException if the secret is new here, and no server can be asked */
    @Override
    public Optional<Principal> authenticate(String secret) {
        Known known = bySecret.get(secret);
        Optional<Principal> found = known != null && clock.instant().isBefore(known.until())
                ? Optional.of(known.principal())
                : ask(secret, known);
        return found.filter(
                principal -> principal.token() == null || !principal.token().hasExpired(clock.instant()));
    }

    private Optional<Principal> ask(String secret, @Nullable Known last) {
        Instant asked = clock.instant();
        Optional<Principal> answer;
        try {
            answer = servers.describe(secret).map(Principal.Described::compile);
        } catch (IOException e) {
            // While the servers are away, whoever was let in can still look at the node. An identity's end is not known
            // here.
            if (last == null || last.principal().token() == null)
                throw new UncheckedIOException("cannot check the token: " + e.getMessage(), e);
            answer = Optional.of(last.principal());
        }
        answer.ifPresentOrElse(
                principal -> bySecret.put(secret, new Known(principal, asked.plus(ttl))),
                () -> bySecret.remove(secret));
        return answer;
    }
}
