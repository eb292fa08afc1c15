package dev.caravan.server.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.crypto.factories.DefaultJWSVerifierFactory;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.caravan.model.acl.AuthMethodConfig;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides whether to believe a provider's JWT. */
record JwtCheck(Provider provider, Instant now) {
    /** None with a shared secret, or a public key would do as one. */
    static final List<String> ALGORITHMS =
            List.of("RS256", "RS384", "RS512", "ES256", "ES384", "ES512", "PS256", "PS384", "PS512", "EdDSA");

    private static final Duration DEFAULT_SKEW = Duration.ofMinutes(1);
    /** How long a JWT with no "exp" is good for. */
    private static final Duration DEFAULT_LIFETIME = Duration.ofSeconds(150);

    /** The claims, as JSON. */
    Map<String, Object> verify(String text) throws LoginFailure, IOException {
        try {
            SignedJWT jwt = SignedJWT.parse(text.strip());
            checkSignature(jwt);
            JWTClaimsSet claims = jwt.getJWTClaimsSet();
            checkTimes(claims);
            checkParties(claims);
            return claims.toJSONObject();
        } catch (ParseException _) {
            throw new LoginFailure.BadToken("the token is not a signed JWT");
        }
    }

    private void checkSignature(SignedJWT jwt) throws LoginFailure, IOException {
        List<String> allowed = provider.config().signingAlgs().isEmpty()
                ? List.of("RS256")
                : provider.config().signingAlgs();
        if (!allowed.contains(jwt.getHeader().getAlgorithm().getName()))
            throw new LoginFailure.BadToken(
                    "the token is signed with an algorithm that the auth method does not allow");
        if (provider.keysFor(jwt.getHeader().getKeyID()).stream().noneMatch(key -> isSignedBy(jwt, key)))
            throw new LoginFailure.BadToken("no known key has made the token's signature");
    }

    private static boolean isSignedBy(SignedJWT jwt, PublicKey key) {
        try {
            if (!jwt.getHeader().getAlgorithm().equals(JWSAlgorithm.EdDSA))
                return jwt.verify(new DefaultJWSVerifierFactory().createJWSVerifier(jwt.getHeader(), key));
            // Nimbus needs another library for this one, and the JDK has it.
            Signature signature = Signature.getInstance("Ed25519");
            signature.initVerify(key);
            signature.update(jwt.getSigningInput());
            return signature.verify(jwt.getSignature().decode());
        } catch (JOSEException | GeneralSecurityException _) {
            return false; // a key of another kind
        }
    }

    private void checkTimes(JWTClaimsSet claims) throws LoginFailure {
        AuthMethodConfig config = provider.config();
        Duration skew = config.clockSkewLeeway().isZero() ? DEFAULT_SKEW : atLeastZero(config.clockSkewLeeway());
        Optional<Instant> start = Stream.of(claims.getIssueTime(), claims.getNotBeforeTime())
                .filter(Objects::nonNull)
                .map(Date::toInstant)
                .max(Comparator.naturalOrder());
        Instant end = Optional.ofNullable(claims.getExpirationTime())
                .map(Date::toInstant)
                .or(() -> start.map(time -> time.plus(DEFAULT_LIFETIME)))
                .orElseThrow(() -> new LoginFailure.BadToken("the token has none of the claims iat, nbf and exp"));
        if (now.minus(skew).minus(atLeastZero(config.expirationLeeway())).isAfter(end))
            throw new LoginFailure.BadToken("the token is expired");
        if (start.filter(now.plus(skew).plus(atLeastZero(config.notBeforeLeeway()))::isBefore)
                .isPresent()) throw new LoginFailure.BadToken("the token is not yet valid");
    }

    private void checkParties(JWTClaimsSet claims) throws LoginFailure {
        AuthMethodConfig config = provider.config();
        if (!config.boundIssuer().isEmpty() && !config.boundIssuer().contains(Objects.toString(claims.getIssuer(), "")))
            throw new LoginFailure.BadToken("the token's issuer (iss) is not one that the auth method is bound to");
        if (!config.boundAudiences().isEmpty()
                && config.boundAudiences().stream().noneMatch(claims.getAudience()::contains))
            throw new LoginFailure.BadToken("the token's audience (aud) is not one that the auth method is bound to");
    }

    private static Duration atLeastZero(Duration leeway) {
        return leeway.isNegative() ? Duration.ZERO : leeway;
    }
}
