package dev.caravan.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.agent.SecuredAgent.Answer;
import dev.caravan.agent.backup.SnapshotFile;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Route;
import dev.caravan.model.acl.AclToken;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Job;
import dev.caravan.model.variable.Variable;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the routes let whom do, in a cluster with one of everything in the namespace "default". */
class PermissionsTest {
    private static final Answer DENIED = new Answer(403, "Permission denied");
    private static final String WRITE_OTHER = """
            namespace "other" {
              policy       = "write"
              capabilities = ["alloc-node-exec", "host-volume-write"]
              variables { path "*" { capabilities = ["read", "write", "destroy"] } }
            }
            """;

    /** Every route that looks at no token. Think twice before adding one. */
    private static final Set<String> OPEN = Set.of(
            "GET /.well-known/jwks.json",
            "GET /.well-known/openid-configuration",
            "GET /v1/acl/auth-methods",
            "GET /v1/agent/health",
            "GET /v1/internal/ui/pulse",
            "GET /v1/internal/ui/rights",
            "GET /v1/metrics",
            "GET /v1/regions",
            "GET /v1/status/leader",
            "GET /v1/status/peers",
            "PUT /v1/acl/bootstrap",
            "PUT /v1/acl/login",
            "PUT /v1/acl/oidc/auth-url",
            "PUT /v1/acl/oidc/complete-auth",
            "PUT /v1/acl/token/onetime/exchange");

    /** Those that show each caller just what is theirs. */
    private static final Set<String> OWN = Set.of(
            "GET /v1/acl/policies",
            "GET /v1/acl/policy/self",
            "GET /v1/acl/roles",
            "GET /v1/acl/token/self",
            "GET /v1/acl/token/self/principal",
            "GET /v1/acl/identity/check",
            "GET /v1/internal/ui/rights/variable",
            "GET /v1/internal/ui/variables",
            "PUT /v1/internal/ui/job-file",
            "GET /v1/namespaces",
            "GET /v1/node/pools",
            "GET /v1/quotas",
            "GET /v1/quota-usages",
            "GET /v1/vars",
            "PUT /v1/acl/token/onetime");

    private static SecuredAgent cluster;
    private static String other;

    @BeforeAll
    static void furnish(@TempDir Path folder) throws Exception {
        cluster = new SecuredAgent(folder, true);
        cluster.manage("PUT", "/v1/namespace/other", Map.of("Name", "other"));
        cluster.manage("PUT", "/v1/jobs", cluster.submission(SecuredAgent.job("hidden", "default", "")));
        cluster.manage("PUT", "/v1/jobs", cluster.submission(SecuredAgent.job("shown", "other", "count = 0")));
        cluster.manage("PUT", "/v1/var/hidden", Map.of("Items", Map.of("key", "hidden")));
        cluster.policy("hidden", "node { policy = \"write\" }");
        SecuredAgent.until(
                "an allocation",
                () -> cluster.manage("GET", "/v1/allocations", null).contains("hidden"));
        other = cluster.token(WRITE_OTHER).secretId();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static String firstId(String list) {
        return (String) ((Map<?, ?>) JsonCodec.readList(
                                Object.class, cluster.manage("GET", list, null).getBytes(UTF_8))
                        .getFirst())
                .get("ID");
    }

    /** A request that is about the real things of "default", wherever the route looks for them. */
    private static String targetOf(String pattern) {
        String list = Map.of(
                        "/v1/evaluation/",
                        "evaluations",
                        "/v1/deployment/",
                        "deployments",
                        "/v1/node/",
                        "nodes",
                        "/v1/scaling/",
                        "scaling/policies")
                .entrySet()
                .stream()
                .filter(kind -> pattern.startsWith(kind.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("allocations");
        return pattern.replace(":id", firstId("/v1/" + list)).replaceAll("[:*]\\w+", "hidden") + "?task=t&allocID="
                + firstId("/v1/allocations");
    }

    private static List<String> contents() {
        return Stream.of(
                        "vars",
                        "namespaces",
                        "node/pools",
                        "acl/policies",
                        "acl/roles",
                        "acl/tokens",
                        "acl/auth-methods",
                        "job/hidden/submission?version=0")
                .map(path ->
                        cluster.call("GET", "/v1/" + path, cluster.root, null).body())
                .toList();
    }

    @Test
    void everyRouteRefusesNoTokenATokenForAnotherNamespaceAndAnExpiredOne() {
        String expired = cluster.expiredToken().secretId();
        Map<String, Object> body = new HashMap<>(cluster.submission(SecuredAgent.job("hidden", "default", "")));
        body.putAll(Map.of("Name", "hidden", "Volume", Map.of("Name", "hidden"), "Context", "all", "Text", "hidden"));
        List<String> before = contents();
        List<Route> routes = cluster.agent.api().routes();

        assertThat(routes).hasSizeGreaterThan(150);
        for (Route route : routes) {
            String pattern = "/" + String.join("/", route.pattern());
            String name = route.method() + " " + pattern;
            if (name.matches("GET /(ui.*)?")) continue; // pages, which hold no data
            assertThat(route.permission().equals(Permission.ANYONE))
                    .as("whether %s is open", name)
                    .isEqualTo(OPEN.contains(name));
            if (OPEN.contains(name)) continue;
            String target = targetOf(pattern);
            // A volume that does not exist has no namespace, and its ID is nobody's secret.
            boolean namesNothing = name.startsWith("DELETE /v1/volume/host/");
            for (String token : List.of("", other, expired)) {
                Answer answer = cluster.call(route.method(), target, token, body);
                if ((OWN.contains(name) && !token.equals(expired)) || (namesNothing && token.equals(other))) {
                    assertThat(answer.body()).as(name).doesNotContain("hidden", cluster.root);
                } else {
                    assertThat(answer)
                            .as("%s with the token \"%s\"", name, token)
                            .isEqualTo(DENIED);
                }
            }
        }
        assertThat(contents()).isEqualTo(before);
    }

    @Test
    void namingOnesOwnNamespaceOpensNoRowOfAnother() {
        for (Route route : cluster.agent.api().routes()) {
            String pattern = "/" + String.join("/", route.pattern());
            if (!pattern.contains(":id") || pattern.startsWith("/v1/volume")) continue;
            for (String namespace : List.of("other", "*")) {
                assertThat(cluster.call(route.method(), targetOf(pattern) + "&namespace=" + namespace, other, null))
                        .as(pattern)
                        .isEqualTo(DENIED);
            }
        }
    }

    @Test
    void listsAndSearchesOfEveryNamespaceHoldOnlyTheTokensOwn() {
        for (String list : List.of(
                "jobs", "jobs/statuses", "evaluations", "scaling/policies", "allocations", "deployments", "vars")) {
            assertThat(cluster.manage("GET", "/v1/" + list + "?namespace=*", null))
                    .contains("hidden");
            Answer answer = cluster.call("GET", "/v1/" + list + "?namespace=*", other, null);
            assertThat(answer.status()).isEqualTo(200);
            assertThat(answer.body()).as(list).doesNotContain("hidden");
        }
        assertThat(cluster.call("PUT", "/v1/search?namespace=*", other, Map.of("Context", "all"))
                        .body())
                .contains("shown")
                .doesNotContain("hidden", firstId("/v1/nodes"));
        assertThat(cluster.call("PUT", "/v1/search/fuzzy?namespace=*", other, Map.of("Text", "hidden"))
                        .body())
                .doesNotContain("hidden");
        var named = Map.of("Jobs", List.of(Map.of("ID", "hidden", "Namespace", "default")));
        assertThat(cluster.call("PUT", "/v1/jobs/statuses?namespace=other", other, named))
                .isEqualTo(new Answer(200, "[]"));
    }

    @Test
    void aHostVolumeNeedsItsRuleAlsoByWayOfARevert() {
        String volume = "count = 0\nvolume \"v\" {\ntype = \"host\"\nsource = \"data\"\n}";
        Map<String, Object> mounting = cluster.submission(SecuredAgent.job("mounts", "other", volume));
        String reader = cluster.token(WRITE_OTHER + "host_volume \"*\" { policy = \"read\" }")
                .secretId();
        String writer = cluster.token(WRITE_OTHER + "host_volume \"d*\" { policy = \"write\" }")
                .secretId();

        assertThat(cluster.call("PUT", "/v1/jobs", reader, mounting)).isEqualTo(DENIED);
        assertThat(cluster.call("PUT", "/v1/jobs", writer, mounting).status()).isEqualTo(200);
        assertThat(cluster.call(
                                "PUT",
                                "/v1/jobs",
                                other,
                                cluster.submission(SecuredAgent.job("mounts", "other", "count = 0")))
                        .status())
                .isEqualTo(200);
        assertThat(cluster.call("PUT", "/v1/job/mounts/revert?namespace=other", other, Map.of("JobVersion", 0)))
                .isEqualTo(DENIED);
    }

    @Test
    void anEventStreamShowsNoSecretAndEndsWithItsToken() throws Exception {
        AclToken watcher = cluster.put("/v1/acl/token", AclToken.named("", AclToken.MANAGEMENT), AclToken.class);
        Reply stream = cluster.open("GET", "/v1/event/stream?index=1&topic=ACLToken", watcher.secretId(), null);
        var seen = new ByteArrayOutputStream();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<?> reading = threads.submit(() -> {
                stream.body().writeTo(seen);
                return null;
            });
            try {
                SecuredAgent.until("the event", () -> seen.toString(UTF_8).contains(watcher.accessorId()));
                cluster.manage("DELETE", "/v1/acl/token/" + watcher.accessorId(), null);
                reading.get(1, TimeUnit.MINUTES);
            } finally {
                reading.cancel(true);
            }
        }
        assertThat(seen.toString(UTF_8))
                .contains("ACLTokenUpserted")
                .doesNotContain("ACLTokenDeleted", watcher.secretId(), cluster.root);
        assertThat(cluster.call("GET", "/v1/event/stream?namespace=other&topic=Job", other, null)
                        .status())
                .isEqualTo(200);
        assertThat(cluster.call("GET", "/v1/event/stream?namespace=other&topic=Job&topic=Node", other, null))
                .isEqualTo(DENIED);
    }

    @Test
    void aJobCannotTakeAnothersIdentityByNamingItAsItsParent() {
        Job posing = cluster.put(
                        "/v1/jobs/parse", Map.of("JobHCL", SecuredAgent.job("posing", "other", "count = 0")), Job.class)
                .withParentId("shown");

        assertThat(cluster.call("PUT", "/v1/jobs", other, Map.of("Job", posing)).status())
                .isEqualTo(200);
        assertThat(cluster.manage("GET", "/v1/job/posing?namespace=other", null))
                .contains("\"ParentID\":\"\"");
    }

    @Test
    void aSnapshotIsShownWithItsTokensButWithNoSecret() throws Exception {
        AclToken token = cluster.token(WRITE_OTHER);
        String lock = cluster.put("/v1/var/locked?lock-acquire=", Map.of("Lock", Map.of("TTL", "1h")), Variable.class)
                .metadata()
                .lock()
                .id();
        var archive = new ByteArrayOutputStream();
        cluster.open("GET", "/v1/operator/snapshot", cluster.root, null).body().writeTo(archive);
        var snapshot = new SnapshotFile(archive.toByteArray());

        assertThat(snapshot.stats()).extracting(SnapshotFile.Stat::name).contains("ACLPolicies", "ACLTokens");
        assertThat(JsonCodec.writeString(snapshot.rows("")))
                .contains(token.accessorId(), "locked", "ACLRoles", "ACLAuthMethods", "ACLBindingRules")
                .doesNotContain(token.secretId(), cluster.root, lock);
    }

    @Test
    void aBlockingQueryIsRefusedIfItsTokenEndsWhileItWaits() {
        AclToken brief = cluster.put(
                "/v1/acl/token",
                AclToken.named("", AclToken.MANAGEMENT).withExpirationTtl(Duration.ofMillis(400)),
                AclToken.class);

        assertThat(cluster.call("GET", "/v1/var/hidden?index=999999&wait=500ms", brief.secretId(), null))
                .isEqualTo(DENIED);
    }
}
