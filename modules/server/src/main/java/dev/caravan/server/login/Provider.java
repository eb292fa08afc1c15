package dev.caravan.server.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.jwk.AsymmetricJWK;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.OctetKeyPair;
import dev.caravan.model.acl.AuthMethodConfig;
import java.io.IOException;
import java.security.PublicKey;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.edec.EdECObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.jspecify.annotations.Nullable;

/** What an identity provider publishes, kept for a while: anyone may try to log in, and that must not flood it. */
final class Provider {
    private static final Duration KEPT = Duration.ofMinutes(5);
    /** A key that is not known may be a new one, so it is worth asking again after this. */
    private static final Duration KEPT_IF_LACKING = Duration.ofSeconds(1);

    private final AuthMethodConfig config;
    private final ProviderClient client;
    private Map<String, Object> discovered = Map.of();
    private Instant discoveredAt = Instant.MIN;
    private JWKSet keys = new JWKSet();
    private Instant keysAt = Instant.MIN;

    Provider(AuthMethodConfig config) {
        this.config = config;
        client = new ProviderClient(config.discoveryCaPem());
    }

    AuthMethodConfig config() {
        return config;
    }

    ProviderClient client() {
        return client;
    }

    /** A field of the discovery document, or empty. */
    synchronized String discover(String field) throws IOException {
        if (isOlder(discoveredAt, KEPT)) {
            String issuer = withoutSlash(config.discoveryUrl());
            Map<String, Object> fresh = client.get(issuer + "/.well-known/openid-configuration", "");
            if (!withoutSlash(String.valueOf(fresh.get("issuer"))).equals(issuer))
                throw new IOException("the provider at %s calls itself \"%s\"".formatted(issuer, fresh.get("issuer")));
            discovered = fresh;
            discoveredAt = Instant.now();
        }
        return discovered.get(field) instanceof String value ? value : "";
    }

    /** Otherwise it takes the client's secret in a header, which is what the standard asks of all. */
    synchronized boolean takesSecretInForm() {
        return discovered.get("token_endpoint_auth_methods_supported") instanceof List<?> ways
                && ways.contains("client_secret_post");
    }

    /** The keys that may have signed a JWT with this "kid". */
    synchronized List<PublicKey> keysFor(@Nullable String keyId) throws IOException {
        if (!config.publicKeys().isEmpty())
            return config.publicKeys().stream().map(PemKeys::publicKey).toList();
        boolean lacking = keyId == null || keys.getKeyByKeyId(keyId) == null;
        try {
            if (isOlder(keysAt, lacking ? KEPT_IF_LACKING : KEPT)) {
                keys = JWKSet.parse(fetchKeys());
                keysAt = Instant.now();
            }
            List<PublicKey> found = new ArrayList<>();
            for (JWK key : keys.getKeys()) {
                boolean fits =
                        (keyId == null || keyId.equals(key.getKeyID())) && !KeyUse.ENCRYPTION.equals(key.getKeyUse());
                if (fits && key instanceof AsymmetricJWK asymmetric) found.add(publicKey(asymmetric));
            }
            return found;
        } catch (ParseException | JOSEException e) {
            throw new IOException("cannot read the provider's keys: " + e.getMessage(), e);
        }
    }

    private Map<String, Object> fetchKeys() throws IOException {
        if (config.jwksUrl().isEmpty()) return client.get(discover("jwks_uri"), "");
        return new ProviderClient(config.jwksCaCert().isEmpty() ? List.of() : List.of(config.jwksCaCert()))
                .get(config.jwksUrl(), "");
    }

    private static PublicKey publicKey(AsymmetricJWK key) throws JOSEException, IOException {
        if (!(key instanceof OctetKeyPair edwards)) return key.toPublicKey();
        var algorithm = new AlgorithmIdentifier(EdECObjectIdentifiers.id_Ed25519);
        return new JcaPEMKeyConverter().getPublicKey(new SubjectPublicKeyInfo(algorithm, edwards.getDecodedX()));
    }

    private static boolean isOlder(Instant fetched, Duration age) {
        return fetched.isBefore(Instant.now().minus(age));
    }

    private static String withoutSlash(String url) {
        return url.endsWith("/") ? url.substring(0, url.length() - 1) : url;
    }
}
