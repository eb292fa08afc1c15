package dev.caravan.api.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Authenticator;
import dev.caravan.acl.Principal;
import dev.caravan.api.http.Reply;
import dev.caravan.model.acl.AclToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class AuditTrailTest {
    private static final String SECRET = "5b0c7a1e-0000-4000-8000-000000000001";
    private static final Authenticator TOKENS = secret -> secret.equals(SECRET)
            ? Optional.of(new Principal(
                    Acl.MANAGEMENT,
                    AclToken.named("ops", AclToken.MANAGEMENT)
                            .withAccessorId("accessor")
                            .withSecretId(SECRET),
                    null,
                    List.of()))
            : Optional.empty();

    private final List<String> lines = new ArrayList<>();
    private final AtomicInteger handled = new AtomicInteger();
    private int room = Integer.MAX_VALUE;
    private boolean enforced = true;
    private List<Audit.Filter> filters = List.of();

    private Reply send(String path, String query, String token, boolean hasBody, Reply reply) throws Exception {
        var sink = new Audit.Sink() {
            @Override
            public void write(byte[] line) throws IOException {
                if (lines.size() >= room) throw new IOException("the disk is full");
                lines.add(new String(line, UTF_8));
            }

            @Override
            public boolean isEnforced() {
                return enforced;
            }
        };
        var arrival = new Arrival("GET", path, query, hasBody, "10.0.0.1:5000", "curl", "10.0.0.2:4646");
        return new AuditTrail(new Audit(List.of(sink), filters), arrival, token, TOKENS).around(() -> {
            handled.incrementAndGet();
            return reply;
        });
    }

    private int get(String path) throws Exception {
        return send(path, "", SECRET, false, Reply.empty(200)).status();
    }

    @Test
    void aRequestGivesTwoEventsThatNameItsCaller() throws Exception {
        send("/v1/jobs", "namespace=blue", SECRET, false, Reply.text(403, "Permission denied"));

        assertThat(lines)
                .hasSize(2)
                .allSatisfy(line -> assertThat(line)
                        .contains(
                                "\"accessor_id\":\"accessor\"",
                                "\"endpoint\":\"/v1/jobs?namespace=blue\"",
                                "\"namespace\":{\"id\":\"blue\"}")
                        .endsWith("}\n"));
        assertThat(lines.getFirst()).contains("OperationReceived").doesNotContain("response");
        assertThat(lines.getLast()).contains("\"response\":{\"status_code\":403,\"error\":\"Permission denied\"}");
    }

    @Test
    void noSecretIsLoggedAndNoCallerCanHideAPath() throws Exception {
        send("/v1/acl/token/" + SECRET, "", "", false, Reply.text(404, "no token " + SECRET));
        send("/ui/", "ott=hunter2", "", false, Reply.text(400, "bad hunter2"));
        send("/v1/var/a", "", SECRET, true, Reply.text(400, "unexpected hunter2"));
        send("/v1/var/payroll", "token=payroll", "payroll", false, Reply.empty(200));

        assertThat(String.join("", lines))
                .doesNotContain(SECRET, "hunter2")
                .contains("/v1/var/payroll?token=<redacted>");
    }

    @Test
    void aFilterLeavesOutWhatMatchesAllItsLists() throws Exception {
        filters = List.of(new Audit.Filter(List.of("/v1/job/*/summary"), List.of("OperationReceived"), List.of("*")));
        get("/v1/job/web/summary");
        get("/v1/job/web");

        assertThat(lines).hasSize(3).first().asString().contains("OperationComplete");
    }

    @Test
    void onlyAnEnforcedSinkStopsRequests() throws Exception {
        room = 1;
        assertThat(get("/v1/jobs")).isEqualTo(500);
        assertThat(get("/v1/jobs")).isEqualTo(500);
        assertThat(handled).hasValue(1);

        enforced = false;
        assertThat(get("/v1/jobs")).isEqualTo(200);
    }
}
