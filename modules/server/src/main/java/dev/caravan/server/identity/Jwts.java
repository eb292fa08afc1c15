package dev.caravan.server.identity;

import static java.util.Objects.requireNonNull;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.server.Server;
import dev.caravan.state.Refusal;
import dev.caravan.state.Settings;
import dev.caravan.state.State;
import dev.caravan.state.command.KeyCommand;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Signs and checks JWTs with the root keys' RSA keys. One of those takes a good part of a second to make, so a root
 * key gets it when it is first needed, and never on the leader's thread. Safe for any thread.
 */
final class Jwts {
    private static final int RSA_BITS = 2048;
    private static final int MAX_REMEMBERED = 10_000;
    /** By how much the clock of the server that signed may be ahead. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    private record Checked(Id keyId, Bytes signingKey, JWTClaimsSet claims) {}

    private final Server server;
    private final Map<String, Checked> remembered = new ConcurrentHashMap<>();

    Jwts(Server server) {
        this.server = server;
    }

    /** @param ttl zero for a token that never expires */
    String sign(String subject, List<String> audience, Duration ttl, Map<String, Object> more) {
        Instant now = Instant.now();
        String issuer = server.settings().identity().issuer();
        var claims = new JWTClaimsSet.Builder()
                .subject(subject)
                .audience(audience.isEmpty() ? null : audience)
                .issuer(issuer.isEmpty() ? null : issuer)
                .jwtID(UUID.randomUUID().toString())
                .issueTime(Date.from(now))
                .notBeforeTime(Date.from(now))
                .expirationTime(ttl.isZero() ? null : Date.from(now.plus(ttl)));
        more.forEach(claims::claim);
        RSAKey key = activeKey();
        var jwt = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256)
                        .keyID(key.getKeyID())
                        .type(JOSEObjectType.JWT)
                        .build(),
                claims.build());
        try {
            jwt.sign(new RSASSASigner(key));
        } catch (JOSEException e) {
            throw new IllegalStateException("could not sign with the root key " + key.getKeyID(), e);
        }
        return jwt.serialize();
    }

    /** The claims of a token that is in date, and was signed by a key that is still in the keyring. */
    Optional<Map<String, Object>> verify(String jwt, State state) {
        Checked checked = remembered.get(jwt);
        if (checked == null) {
            checked = checkSignature(jwt, state);
            if (checked == null) return Optional.empty();
            if (remembered.size() >= MAX_REMEMBERED) remembered.clear();
            remembered.put(jwt, checked);
        }
        JWTClaimsSet claims = checked.claims();
        Instant now = Instant.now();
        boolean isGood = state.settings()
                        .rootKey(checked.keyId())
                        .map(Settings.RootKey::signingKey)
                        .equals(Optional.of(checked.signingKey()))
                && claims.getNotBeforeTime().toInstant().isBefore(now.plus(CLOCK_SKEW))
                && (claims.getExpirationTime() == null
                        || claims.getExpirationTime().toInstant().isAfter(now));
        return isGood ? Optional.of(claims.getClaims()) : Optional.empty();
    }

    RSAKey activeKey() {
        Settings settings = server.state().settings();
        // A new cluster's first key may still be on its way to the log, and the leader answers only once it is there.
        if (settings.rootKeys().isEmpty())
            settings = server.asLeader(leader -> leader.state().settings());
        return rsaOf(ableToSign(settings.activeKey()));
    }

    /** As a JSON Web Key. */
    Map<String, Object> publicHalf(Settings.RootKey key) {
        return new TreeMap<>(rsaOf(ableToSign(key)).toPublicJWK().toJSONObject());
    }

    private static @Nullable Checked checkSignature(String jwt, State state) {
        try {
            SignedJWT parsed = SignedJWT.parse(jwt);
            Settings.RootKey key = Optional.ofNullable(parsed.getHeader().getKeyID())
                    .flatMap(Id::tryParse)
                    .flatMap(state.settings()::rootKey)
                    .orElse(null);
            boolean isSigned = key != null
                    && !key.signingKey().isEmpty()
                    && JWSAlgorithm.RS256.equals(parsed.getHeader().getAlgorithm())
                    && parsed.verify(new RSASSAVerifier(rsaOf(key)));
            return isSigned ? new Checked(requireNonNull(key).id(), key.signingKey(), parsed.getJWTClaimsSet()) : null;
        } catch (ParseException | JOSEException | RuntimeException _) {
            // The parser meets some malformed headers with unchecked exceptions.
            return null;
        }
    }

    private Settings.RootKey ableToSign(Settings.RootKey key) {
        return key.signingKey().isEmpty() ? attachSigningKey(key.id()) : key;
    }

    private synchronized Settings.RootKey attachSigningKey(Id id) {
        if (current(id).signingKey().isEmpty()) {
            try {
                RSAKey made = new RSAKeyGenerator(RSA_BITS)
                        .keyID(id.toString())
                        .keyUse(KeyUse.SIGNATURE)
                        .algorithm(JWSAlgorithm.RS256)
                        .generate();
                server.submit(new KeyCommand.AttachSigningKey(id, Bytes.ofUtf8(made.toJSONString())));
            } catch (JOSEException e) {
                throw new IllegalStateException("could not make a signing key", e);
            }
        }
        return current(id);
    }

    private Settings.RootKey current(Id id) {
        return server.state()
                .settings()
                .rootKey(id)
                .orElseThrow(() -> Refusal.unavailable("the root key " + id + " has just been removed"));
    }

    private static RSAKey rsaOf(Settings.RootKey key) {
        try {
            return RSAKey.parse(key.signingKey().toUtf8());
        } catch (ParseException e) {
            throw new IllegalStateException("the signing key of the root key " + key.id() + " is damaged", e);
        }
    }
}
