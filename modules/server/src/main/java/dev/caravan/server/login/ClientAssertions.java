package dev.caravan.server.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.caravan.model.acl.AuthMethodConfig;
import dev.caravan.model.acl.AuthMethodConfig.ClientAssertion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Signs the JWT with which the cluster proves itself to a provider (RFC 7523).
 *
 * @param clusterKey the one that signs workload identities, whose public half the provider can fetch
 */
record ClientAssertions(Supplier<RSAKey> clusterKey) {
    private static final Duration LIFETIME = Duration.ofMinutes(5);
    private static final List<String> KEY_HEADERS = List.of("kid", "x5t", "x5t#S256");

    static ClientAssertion withDefaults(ClientAssertion given, AuthMethodConfig config) {
        String algorithm = given.keySource().equals("client_secret") ? "HS256" : "RS256";
        AuthMethodConfig.PrivateKey key = given.privateKey();
        if (key != null && key.keyIdHeader().isEmpty())
            key = new AuthMethodConfig.PrivateKey(
                    key.pemKey(),
                    key.pemKeyFile(),
                    key.keyId().isEmpty() ? "x5t#S256" : "kid",
                    key.keyId(),
                    key.pemCert(),
                    key.pemCertFile());
        return new ClientAssertion(
                given.keySource(),
                given.keyAlgorithm().isEmpty() ? algorithm : given.keyAlgorithm(),
                given.audience().isEmpty() ? List.of(config.discoveryUrl()) : given.audience(),
                key,
                given.extraHeaders());
    }

    /** @throws IllegalArgumentException with what is wrong in the configuration */
    String sign(ClientAssertion assertion, AuthMethodConfig config) {
        Map<String, Object> header = new TreeMap<>(assertion.extraHeaders());
        if (KEY_HEADERS.stream().anyMatch(header::containsKey))
            throw new IllegalArgumentException("ExtraHeaders may hold none of " + KEY_HEADERS);
        header.put("alg", assertion.keyAlgorithm());
        header.putIfAbsent("typ", JOSEObjectType.JWT.getType());
        Instant now = Instant.now();
        JWTClaimsSet claims = new JWTClaimsSet.Builder()
                .issuer(config.clientId())
                .subject(config.clientId())
                .audience(assertion.audience())
                .jwtID(UUID.randomUUID().toString())
                .issueTime(Date.from(now))
                .notBeforeTime(Date.from(now.minusSeconds(1)))
                .expirationTime(Date.from(now.plus(LIFETIME)))
                .build();
        try {
            JWSSigner signer = signer(assertion, config, header);
            var jwt = new SignedJWT(JWSHeader.parse(header), claims);
            jwt.sign(signer);
            return jwt.serialize();
        } catch (JOSEException | ParseException | GeneralSecurityException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** Also names the key in the header. */
    private JWSSigner signer(ClientAssertion assertion, AuthMethodConfig config, Map<String, Object> header)
            throws JOSEException, GeneralSecurityException {
        AuthMethodConfig.PrivateKey key = assertion.privateKey();
        if (assertion.keySource().equals("private_key") != (key != null))
            throw new IllegalArgumentException("a PrivateKey and the KeySource \"private_key\" need each other");
        if (key != null) {
            requireAlgorithm(assertion, JWSAlgorithm.RS256, JWSAlgorithm.RS384, JWSAlgorithm.RS512);
            header.put(key.keyIdHeader(), keyId(key));
            return new RSASSASigner(PemKeys.privateKey(either("PemKey", key.pemKey(), key.pemKeyFile())));
        }
        if (assertion.keySource().equals("client_secret")) {
            requireAlgorithm(assertion, JWSAlgorithm.HS256, JWSAlgorithm.HS384, JWSAlgorithm.HS512);
            return new MACSigner(config.clientSecret());
        }
        if (!assertion.keySource().equals("nomad"))
            throw new IllegalArgumentException("KeySource must be nomad, private_key or client_secret");
        requireAlgorithm(assertion, JWSAlgorithm.RS256);
        RSAKey own = clusterKey.get();
        header.put("kid", own.getKeyID());
        return new RSASSASigner(own);
    }

    private static void requireAlgorithm(ClientAssertion assertion, JWSAlgorithm... allowed) {
        if (!List.of(allowed).contains(JWSAlgorithm.parse(assertion.keyAlgorithm())))
            throw new IllegalArgumentException(
                    "KeyAlgorithm must be one of " + List.of(allowed) + " for this KeySource");
    }

    private static String keyId(AuthMethodConfig.PrivateKey key) throws GeneralSecurityException {
        if (key.keyId().isEmpty() == (key.pemCert() + key.pemCertFile()).isEmpty())
            throw new IllegalArgumentException("give exactly one of KeyID, PemCert and PemCertFile");
        if (!KEY_HEADERS.contains(key.keyIdHeader())
                || key.keyIdHeader().equals("kid") == key.keyId().isEmpty())
            throw new IllegalArgumentException(
                    "KeyIDHeader must be kid for a KeyID, and x5t or x5t#S256 for a certificate");
        if (!key.keyId().isEmpty()) return key.keyId();
        byte[] certificate = PemKeys.certificates(either("PemCert", key.pemCert(), key.pemCertFile()))
                .getFirst()
                .getEncoded();
        return Base64URL.encode(MessageDigest.getInstance(key.keyIdHeader().equals("x5t") ? "SHA-1" : "SHA-256")
                        .digest(certificate))
                .toString();
    }

    private static String either(String field, String text, String file) {
        if (text.isEmpty() == file.isEmpty())
            throw new IllegalArgumentException("give exactly one of %s and %1$sFile".formatted(field));
        if (file.isEmpty()) return text;
        if (!file.startsWith("/") || !Files.isRegularFile(Path.of(file)))
            throw new IllegalArgumentException(field + "File must be the absolute path of a file on the servers");
        try {
            return Files.readString(Path.of(file));
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + field + "File", e);
        }
    }
}
