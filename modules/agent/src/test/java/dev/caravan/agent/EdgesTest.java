package dev.caravan.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.api.http.Reply;
import dev.caravan.model.Bytes;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.view.AllocationStub;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What the API says at the end of an allocation's life, and past the limits on what it stores. */
@Timeout(180)
class EdgesTest {
    private static final String JOB = """
            job "%s" {
              type = "batch"
              %s
              group "g" {
                count = %d
                task "t" {
                  driver = "raw_exec"
                  config {
                    command = "/bin/sh"
                    args    = ["-c", "echo hello; exec sleep 600"]
                  }
                }
              }
            }
            """;

    private static SecuredAgent api;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        api = new SecuredAgent(folder, true);
    }

    @AfterAll
    static void stop() {
        api.close();
    }

    @Test
    void followedLogEndsWithItsAllocationAndIsA404OnceThatIsCollected() throws Exception {
        api.manage("PUT", "/v1/jobs", api.submission(JOB.formatted("talker", "", 1)));
        SecuredAgent.until("a task", () -> !allocations().isEmpty());
        String id = allocations().getFirst().id().toString();
        String logs = "/v1/client/fs/logs/" + id + "?task=t&type=stdout&plain=true";
        SecuredAgent.until("its output", () -> read(logs).equals("hello\n"));

        Reply followed = api.open("GET", logs + "&follow=true", api.root, null);
        api.manage("DELETE", "/v1/job/talker", null);
        var out = new ByteArrayOutputStream();
        followed.body().writeTo(out);
        assertThat(out.toString(UTF_8)).isEqualTo("hello\n");

        SecuredAgent.until(
                "its end", () -> allocations().getFirst().clientStatus().hasEnded());
        api.manage("GET", "/v1/client/allocation/" + id + "/gc", null);
        assertThat(api.call("GET", logs, api.root, null).status()).isEqualTo(404);
        api.manage("PUT", "/v1/system/gc", null);
        assertThat(api.call("GET", logs + "&follow=true", api.root, null).status())
                .isEqualTo(404);
    }

    private static List<AllocationStub> allocations() {
        return JsonCodec.readList(
                AllocationStub.class,
                api.manage("GET", "/v1/job/talker/allocations", null).getBytes(UTF_8));
    }

    private static String read(String target) {
        try {
            var out = new ByteArrayOutputStream();
            api.open("GET", target, api.root, null).body().writeTo(out);
            return out.toString(UTF_8);
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(target, e);
        }
    }

    @Test
    void whatIsTooLargeToStoreIsRefusedWithTheLimit() {
        isRefused("/v1/var/big", Map.of("Items", Map.of("k", "x".repeat(64 << 10))), "64");
        isRefused("/v1/jobs", api.submission(JOB.formatted("many", "", 50_001)), "50000");
        api.manage("PUT", "/v1/jobs", api.submission(JOB.formatted("call", "parameterized {}", 1)));
        isRefused("/v1/job/call/dispatch", Map.of("Payload", Bytes.ofUtf8("x".repeat((16 << 10) + 1))), "16384");
    }

    private static void isRefused(String target, Object body, String limit) {
        SecuredAgent.Answer answer = api.call("PUT", target, api.root, body);
        assertThat(answer.status()).as(answer.body()).isGreaterThanOrEqualTo(400);
        assertThat(answer.body()).contains(limit).doesNotContain("internal error");
    }
}
