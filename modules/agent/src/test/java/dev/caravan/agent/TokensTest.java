package dev.caravan.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.caravan.agent.SecuredAgent.Answer;
import dev.caravan.model.acl.AclRole;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.view.AclBodies;
import dev.caravan.state.AclTables;
import dev.caravan.state.backup.Backup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to come by a token, and to lose it. */
class TokensTest {
    private static final String CALLBACK = "http://localhost:4649/oidc/callback";

    private static Path folder;
    private static SecuredAgent cluster;
    private static FakeProvider provider;

    @BeforeAll
    static void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        cluster = new SecuredAgent(folder, false);
        provider = new FakeProvider();
        cluster.policy("team-red", "node { policy = \"read\" }");
    }

    @AfterAll
    static void stop() {
        provider.close();
        cluster.close();
    }

    private static int status(String path, String token) {
        return cluster.call("GET", path, token, null).status();
    }

    @Test
    void bootstrapWorksAgainOnlyWithTheResetIndex() throws IOException {
        String refusal = cluster.call("PUT", "/v1/acl/bootstrap", "", null).body();
        Path file = folder.resolve("data/server/acl-bootstrap-reset");
        Files.writeString(file, "999999");
        assertThat(cluster.call("PUT", "/v1/acl/bootstrap", "", null).body()).contains("Invalid bootstrap reset index");

        Files.writeString(file, refusal.replaceAll("\\D", "") + "\r\n");
        String chosen = UUID.randomUUID().toString();
        assertThat(cluster.call("PUT", "/v1/acl/bootstrap", "", new AclBodies.Bootstrap(chosen))
                        .status())
                .isEqualTo(200);
        assertThat(status("/v1/acl/tokens", chosen)).isEqualTo(200);
        assertThat(cluster.call("PUT", "/v1/acl/bootstrap", "", null).status()).isEqualTo(400);
    }

    @Test
    void aTokenFollowsItsRoleAndThatRolesPolicies() {
        cluster.policy("changing", "node { policy = \"read\" }");
        AclRole role = cluster.put(
                "/v1/acl/role",
                new AclRole("", "ops", "", List.of(new AclRole.PolicyLink("changing")), 0, 0),
                AclRole.class);
        String secret = cluster.put(
                        "/v1/acl/token",
                        AclToken.named("", AclToken.CLIENT).withRoles(List.of(new AclToken.RoleLink("", "ops"))),
                        AclToken.class)
                .secretId();
        Supplier<List<Integer>> reach = () -> List.of(status("/v1/nodes", secret), status("/v1/agent/self", secret));

        assertThat(reach.get()).containsExactly(200, 403);
        cluster.policy("changing", "agent { policy = \"read\" }");
        assertThat(reach.get()).containsExactly(403, 200);
        cluster.manage("DELETE", "/v1/acl/role/" + role.id(), null);
        assertThat(reach.get()).containsExactly(403, 403);
    }

    @Test
    void onlyARequestWithNoTokenHasTheAnonymousPolicy() {
        cluster.policy("anonymous", "operator { policy = \"read\" }");

        assertThat(status("/v1/operator/scheduler/configuration", "")).isEqualTo(200);
        assertThat(status("/v1/operator/scheduler/configuration", "nonsense")).isEqualTo(403);
        assertThat(cluster.call("PUT", "/v1/acl/token/onetime", "", null).status())
                .isEqualTo(403);
    }

    @Test
    void aSnapshotHoldsTheTokensAndThatTheClusterWasBootstrapped() throws Exception {
        AclTables saved = Backup.read(cluster.open("GET", "/v1/operator/snapshot", cluster.root, null)
                        .successfulBody())
                .state()
                .acl();

        assertThat(saved.tokenWithSecret(cluster.root))
                .contains(JsonCodec.read(AclToken.class, cluster.manage("GET", "/v1/acl/token/self", null)));
        assertThat(saved.policies().find("team-red")).isPresent();
        assertThat(saved.bootstrapIndex()).isPositive();
    }

    @Test
    void anExpiredTokenIsCollected() {
        String path = "/v1/acl/token/" + cluster.expiredToken().accessorId();
        assertThat(status(path, cluster.root)).isEqualTo(200);

        cluster.manage("PUT", "/v1/system/gc", null);

        assertThat(status(path, cluster.root)).isEqualTo(404);
    }

    @Test
    void ofManyWhoRaceForAOneTimeTokenOneGetsIt() throws InterruptedException {
        SecuredAgent.until(
                "the feature",
                () -> cluster.call("PUT", "/v1/acl/token/onetime", cluster.root, null)
                                .status()
                        == 200);
        var once = new AclBodies.Exchange(cluster.put("/v1/acl/token/onetime", null, AclBodies.OneTimeTokenMade.class)
                .oneTimeToken()
                .oneTimeSecretId());
        Callable<Answer> exchange = () -> cluster.call("PUT", "/v1/acl/token/onetime/exchange", "", once);

        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(threads.invokeAll(Collections.nCopies(8, exchange)))
                    .filteredOn(answer -> answer.resultNow().status() != 403)
                    .singleElement()
                    .matches(answer -> answer.resultNow().body().contains(cluster.root));
        }
    }

    private static void addMethod(String name, String type, Map<String, Object> settings) {
        Map<String, Object> config = new HashMap<>(settings);
        config.putAll(Map.of(
                "BoundAudiences",
                List.of("cluster"),
                "ClaimMappings",
                Map.of("/org/team", "team"),
                "ListClaimMappings",
                Map.of("groups", "groups")));
        cluster.manage(
                "PUT",
                "/v1/acl/auth-method",
                Map.of("Name", name, "Type", type, "TokenLocality", "local", "MaxTokenTTL", "5m", "Config", config));
        cluster.manage(
                "PUT",
                "/v1/acl/binding-rule",
                Map.of(
                        "AuthMethod",
                        name,
                        "Selector",
                        "staff in list.groups",
                        "BindType",
                        "policy",
                        "BindName",
                        "team-${value.team}"));
    }

    private static Answer logIn(String method, String jwt) {
        return cluster.call("PUT", "/v1/acl/login", "", new AclBodies.Login(method, jwt));
    }

    @Test
    void aJwtEarnsWhatItsClaimsBindAndNoOtherEarnsAnything() throws JOSEException {
        addMethod("ci", "JWT", Map.of("JWKSURL", provider.url() + "/keys", "BoundIssuer", List.of(provider.url())));
        addMethod("offline", "JWT", Map.of("JWTValidationPubKeys", List.of(provider.publicKeyPem())));
        for (String method : List.of("ci", "offline")) {
            AclToken token = JsonCodec.read(
                    AclToken.class,
                    logIn(method, provider.sign(provider.claims())).body());
            assertThat(token.policies()).containsExactly("team-red");
            assertThat(token.name()).isEqualTo("JWT-" + method);
            assertThat(token.expirationTime()).isEqualTo(token.createTime().plusSeconds(300));
        }

        JWTClaimsSet good = provider.claims().build();
        var keyAsSecret = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), good);
        keyAsSecret.sign(new MACSigner(provider.publicKeyPem()));
        String signed = provider.sign(provider.claims().subject("someone else"));
        assertThat(List.of(
                        provider.sign(provider.claims().issuer("https://else.test")),
                        provider.sign(provider.claims().audience("else")),
                        provider.sign(provider.claims()
                                .expirationTime(Date.from(Instant.now().minusSeconds(3600)))),
                        provider.sign(provider.claims()
                                .notBeforeTime(Date.from(Instant.now().plusSeconds(3600)))),
                        provider.sign(provider.claims())
                                .replaceFirst("[^.]+$", signed.substring(signed.lastIndexOf('.') + 1)),
                        new PlainJWT(good).serialize(),
                        keyAsSecret.serialize(),
                        "nonsense"))
                .allSatisfy(jwt -> assertThat(logIn("ci", jwt).status()).isEqualTo(401));
        assertThat(List.of(
                        provider.sign(provider.claims().claim("groups", List.of("guests"))),
                        provider.sign(provider.claims().claim("org", Map.of("team", "blue")))))
                .allSatisfy(jwt -> assertThat(logIn("ci", jwt).body()).contains("no role or policy"));
    }

    private static AclBodies.OidcLogin signIn(String method) {
        var begin = new AclBodies.OidcLogin(method, "nonce", CALLBACK, "", "", "");
        Map<String, String> back = provider.visit(cluster.put("/v1/acl/oidc/auth-url", begin, AclBodies.AuthUrl.class)
                .authUrl());
        return new AclBodies.OidcLogin(method, "nonce", CALLBACK, back.get("state"), back.get("code"), "");
    }

    private static Answer complete(AclBodies.OidcLogin login) {
        return cluster.call("PUT", "/v1/acl/oidc/complete-auth", "", login);
    }

    private static Map<String, Object> oidc(String field, Object proof) {
        return Map.of(
                "OIDCDiscoveryURL",
                provider.url(),
                "OIDCClientID",
                "cluster",
                "OIDCEnablePKCE",
                true,
                "AllowedRedirectURIs",
                List.of(CALLBACK),
                field,
                proof);
    }

    @Test
    void anOidcLoginWorksOnceAndItsSecretSurvivesBeingReadAndWrittenBack() {
        addMethod("sso", "OIDC", oidc("OIDCClientSecret", FakeProvider.CLIENT_SECRET));
        String shown = cluster.manage("GET", "/v1/acl/auth-method/sso", null);
        assertThat(shown).doesNotContain(FakeProvider.CLIENT_SECRET);
        cluster.manage("PUT", "/v1/acl/auth-method/sso", JsonCodec.read(Object.class, shown));

        AclBodies.OidcLogin login = signIn("sso");
        assertThat(complete(login).body()).contains("team-red");
        assertThat(complete(login).status()).isEqualTo(400);
        var elsewhere = new AclBodies.OidcLogin("sso", "nonce", "http://localhost:4649/else", "", "", "");
        assertThat(cluster.call("PUT", "/v1/acl/oidc/auth-url", "", elsewhere).status())
                .isEqualTo(400);
    }

    @Test
    void aClientAssertionStandsInForTheSecret() throws JOSEException {
        var key = Map.of("PemKey", provider.privateKeyPem(), "KeyID", "ours");
        addMethod(
                "asserted", "OIDC", oidc("OIDCClientAssertion", Map.of("KeySource", "private_key", "PrivateKey", key)));

        assertThat(complete(signIn("asserted")).body()).contains("team-red");
        assertThat(cluster.manage("GET", "/v1/acl/auth-method/asserted", null)).doesNotContain("PRIVATE KEY");
    }
}
