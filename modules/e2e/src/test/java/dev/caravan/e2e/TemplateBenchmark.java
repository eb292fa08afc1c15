package dev.caravan.e2e;

import dev.caravan.model.alloc.ClientStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** From a change to a service to the rewritten file, for 200 tasks whose template lists it. See scripts/benchmark. */
class TemplateBenchmark extends OnAMachine {
    private static final int TASKS = 200;
    private static final int ROUNDS = 10;

    private static final String TEMPLATE = """
            template {
              destination = "local/tags"
              change_mode = "noop"
              data        = "{{ range nomadService \\"source\\" }}{{ index .Tags 0 }}{{ end }}"
            }
            """;

    @Test
    void rewritesTwoHundredFiles() throws Exception {
        RunningAgent agent = machine.agent("solo", RunningAgent.SERVER + RunningAgent.client(""))
                .start()
                .withNodes(1);
        agent.run(source("tag0"));
        agent.run(Machine.job(
                "readers",
                "batch",
                "exec sleep 600",
                "count = %d\nephemeral_disk { size = 101 }".formatted(TASKS),
                TEMPLATE));
        List<Path> files = agent.allocations("readers", TASKS, ClientStatus.RUNNING).stream()
                .map(reader -> machine.folder.resolve("solo/alloc/" + reader.id() + "/t/local/tags"))
                .toList();

        List<Long> millis = new ArrayList<>();
        for (int round = 1; round <= ROUNDS; round++) {
            String tag = "tag" + round;
            Thread.sleep(1000);
            Instant submitted = Instant.now();
            agent.run(source(tag));
            for (Path file : files) {
                if (!Files.readString(file).equals(tag))
                    Machine.until("the new tag", () -> Files.readString(file).equals(tag));
                millis.add(Duration.between(
                                submitted, Files.getLastModifiedTime(file).toInstant())
                        .toMillis());
            }
        }
        Collections.sort(millis);
        System.out.printf(
                "from submitting new tags to the file: p50 %d ms, p99 %d ms%n",
                millis.get(millis.size() / 2), millis.get(millis.size() * 99 / 100));
    }

    private static String source(String tag) {
        String service =
                "update { max_parallel = 0 }\nservice {\n name = \"source\"\n provider = \"nomad\"\n tags = [\"%s\"]\n}"
                        .formatted(tag);
        return Machine.job("source", "service", "exec sleep 600", service, "");
    }
}
