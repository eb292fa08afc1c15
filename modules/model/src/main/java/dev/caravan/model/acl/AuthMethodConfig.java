package dev.caravan.model.acl;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.codec.AsText;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.codec.NullWhenEmpty;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How to reach an identity provider, and which of its JWTs to believe.
 *
 * @param claimMappings from a claim's name, or a JSON pointer to it, to its name under "value" in binding rules
 * @param listClaimMappings the same, under "list"
 */
@RecordBuilder
@NullWhenEmpty
public record AuthMethodConfig(
        @Json("JWTValidationPubKeys") List<String> publicKeys,
        @Json("JWKSURL") String jwksUrl,
        @Json("JWKSCACert") String jwksCaCert,
        @Json("OIDCDiscoveryURL") String discoveryUrl,
        List<String> discoveryCaPem,
        @Json("OIDCClientID") String clientId,
        @Json("OIDCClientSecret") String clientSecret,
        @Json("OIDCClientAssertion") @Nullable ClientAssertion clientAssertion,
        @Json("OIDCEnablePKCE") boolean enablePkce,
        @Json("OIDCDisableUserInfo") boolean disableUserInfo,
        @Json("OIDCScopes") List<String> scopes,
        List<String> boundAudiences,
        List<String> boundIssuer,
        @Json("AllowedRedirectURIs") List<String> allowedRedirectUris,
        List<String> signingAlgs,
        @AsText Duration expirationLeeway,
        @AsText Duration notBeforeLeeway,
        @AsText Duration clockSkewLeeway,
        Map<String, String> claimMappings,
        Map<String, String> listClaimMappings,
        boolean verboseLogging)
        implements AuthMethodConfigBuilder.With {
    private static final String REDACTED = "redacted";

    /** A JWT with which the cluster proves itself to the provider. */
    @NullWhenEmpty
    public record ClientAssertion(
            String keySource,
            String keyAlgorithm,
            List<String> audience,
            @Nullable PrivateKey privateKey,
            Map<String, String> extraHeaders) {
        ClientAssertion withPemKey(UnaryOperator<String> change) {
            if (privateKey == null) return this;
            var key = new PrivateKey(
                    change.apply(privateKey.pemKey),
                    privateKey.pemKeyFile,
                    privateKey.keyIdHeader,
                    privateKey.keyId,
                    privateKey.pemCert,
                    privateKey.pemCertFile);
            return new ClientAssertion(keySource, keyAlgorithm, audience, key, extraHeaders);
        }
    }

    /** The files are on the servers. */
    public record PrivateKey(
            String pemKey, String pemKeyFile, String keyIdHeader, String keyId, String pemCert, String pemCertFile) {}

    public AuthMethodConfig {
        expirationLeeway = requireNonNullElse(expirationLeeway, Duration.ZERO);
        notBeforeLeeway = requireNonNullElse(notBeforeLeeway, Duration.ZERO);
        clockSkewLeeway = requireNonNullElse(clockSkewLeeway, Duration.ZERO);
    }

    AuthMethodConfig redacted() {
        UnaryOperator<String> hide = secret -> secret.isEmpty() ? "" : REDACTED;
        return withSecrets(hide, hide);
    }

    /** A client that reads a method and writes it back has only the word that stands for each secret. */
    public AuthMethodConfig withSecretsOf(AuthMethodConfig old) {
        PrivateKey oldKey = old.clientAssertion == null ? null : old.clientAssertion.privateKey();
        return withSecrets(
                secret -> secret.equals(REDACTED) ? old.clientSecret : secret,
                key -> key.equals(REDACTED) && oldKey != null ? oldKey.pemKey() : key);
    }

    private AuthMethodConfig withSecrets(UnaryOperator<String> secret, UnaryOperator<String> pemKey) {
        return with().clientSecret(secret.apply(clientSecret))
                .clientAssertion(clientAssertion == null ? null : clientAssertion.withPemKey(pemKey))
                .build();
    }

    @Override
    public String toString() {
        return JsonCodec.writeString(redacted());
    }
}
