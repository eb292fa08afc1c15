package dev.caravan.e2e;

import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The server's CPU for placing and for reading, without and with ACLs and TLS. See scripts/benchmark. */
class SecurityBenchmark extends OnAMachine {
    private static final int ROUNDS = 5;
    private static final int READS = 10_000;

    @Test
    void measuresBothServers() throws Exception {
        for (boolean secure : List.of(false, true)) {
            LoadedServer server = LoadedServer.start(machine, secure, 1000, "-idle");
            // The least of several rounds, since the first ones mostly pay for compiling.
            long placing = least(round -> server.cpuOf(() -> server.place(round + "-", 50, 1000)));
            long reading = least(_ -> server.cpuOf(() -> {
                for (int i = 0; i < READS; i++)
                    server.api().at("/v1/job/{}", "0-" + i % 50).get();
            }));
            System.out.printf(
                    "%s: %d CPU-ms for 50,000 placements, %d for %,d reads of a job%n",
                    secure ? "with ACLs and TLS" : "plain", placing, reading, READS);
            server.fleet().destroy();
            server.agent().stop();
        }
    }

    private static long least(IntFunction<Duration> round) {
        return IntStream.range(0, ROUNDS)
                .mapToObj(round)
                .mapToLong(Duration::toMillis)
                .min()
                .orElseThrow();
    }
}
