package dev.caravan.e2e;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** How long the server takes for the web UI's pages, in a large cluster. See scripts/benchmark. */
class UiBenchmark extends OnAMachine {
    @Test
    void answersEachList() throws Exception {
        LoadedServer server = LoadedServer.start(machine, false, 5000);
        server.place("job-", 10_000, 10);
        for (String list : List.of(
                "overview?",
                "jobs?",
                "jobs?q=999&",
                "jobs?status=failing&",
                "jobs?offset=9950&",
                "allocations?",
                "allocations?q=sim-49&",
                "evaluations?",
                "nodes?",
                "nodes?with_jobs=true&")) {
            long[] millis = new long[15];
            for (int i = 0; i < millis.length; i++) {
                long began = System.nanoTime();
                server.agent().call("GET", "/v1/internal/ui/" + list + "namespace=*&limit=50", null);
                millis[i] = (System.nanoTime() - began) / 1_000_000;
            }
            Arrays.sort(millis);
            System.out.printf("%-26s median %d ms%n", list, millis[millis.length / 2]);
        }
    }
}
