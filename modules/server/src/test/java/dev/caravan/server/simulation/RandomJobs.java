package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** Draws jobs with every kind of placement rule. */
record RandomJobs(SplittableRandom random) {
    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    <T> Optional<T> anyOf(List<T> choices) {
        return choices.isEmpty() ? Optional.empty() : Optional.of(oneOf(choices));
    }

    boolean chance(int percent) {
        return random.nextInt(100) < percent;
    }

    TestJob draw(String type, String id) {
        TestJob job = TestJob.job(type, id).size(oneOf(List.of(50, 200, 450)), oneOf(List.of(50, 200, 450)));
        if (chance(40)) job.serving(oneOf(List.of("", "", "static = 80", "static = 20003")));
        if (chance(30))
            job.inJob(rack("constraint", "operator = \"%s\"; value = \"r0\"".formatted(oneOf(List.of("=", "!=")))));
        if (type.startsWith("sys")) return job;
        job.count(random.nextInt(6));
        if (chance(20)) job.inGroup(block("constraint", "distinct_hosts = true"));
        if (chance(15)) job.inGroup(rack("constraint", "operator = \"distinct_property\"; value = \"2\""));
        if (chance(30)) job.inGroup(rack("spread", "weight = 50"));
        if (chance(30)) job.inGroup(rack("affinity", "value = \"r1\"; weight = " + oneOf(List.of(-50, 100))));
        return job;
    }

    String disconnectBlock(String type) {
        if (!type.startsWith("sys") && chance(20)) return block("disconnect", "stop_on_client_after = \"30s\"");
        return block(
                "disconnect",
                "lost_after = \"%s\"; replace = %s; reconcile = \"%s\""
                        .formatted(
                                oneOf(List.of("20s", "1m", "1h")),
                                chance(75),
                                oneOf(List.of("best_score", "keep_original", "keep_replacement", "longest_running"))));
    }

    private static String rack(String kind, String settings) {
        return block(kind, "attribute = \"${meta.rack}\";" + settings);
    }
}
