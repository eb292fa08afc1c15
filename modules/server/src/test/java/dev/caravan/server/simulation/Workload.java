package dev.caravan.server.simulation;

import dev.caravan.state.command.AllocationCommand;
import java.util.ArrayList;
import dev.caravan.model.Bytes;
import dev.caravan.state.command.Command;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.state.command.DeploymentCommand;
import dev.caravan.state.command.EvaluationCommand;
import java.util.HashMap;
import dev.caravan.model.Id;
import dev.caravan.state.command.JobCommand;
import dev.caravan.model.JobKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import dev.caravan.model.version.StoredJob;

import static dev.caravan.server.simulation.TestJob.block;
import java.util.SplittableRandom;

/** What users do in a run: they submit, change, scale, launch and stop a few jobs, and steer their deployments. */
final class Workload {
    private static final List<String> KINDS = List.of(
            "service", "service", "service", "service", "batch", "system", "sysbatch", "periodic", "parameterized");
    private static final List<String> RELEASES = List.of("v1", "v1", "v2", "v2", "v3", "crash", "hang");

    private final SimulatedCluster cluster;
    private final RandomJobs dice;
    private final List<String> jobs = new ArrayList<>();

    /** The seed of each job's rules, which most updates keep. */
    private final Map<String, Long> shapes = new HashMap<>();

    private int dispatches;

    Workload(SimulatedCluster cluster, RandomJobs dice, int size) {
        this.cluster = cluster;
        this.dice = dice;
        for (int i = 0; i < size; i++) jobs.add(dice.oneOf(KINDS) + "-" + i);
    }

    /** Does one thing, and leaves it uncommitted. */
    void act() {
        String id = dice.oneOf(jobs);
        StoredJob stored = cluster.state().jobs().get(SimulatedCluster.key(id));
        cluster.propose(stored == null ? registration(id) : change(stored).orElseGet(() -> registration(id)));
    }

    private Optional<Command> change(StoredJob stored) {
        JobKey key = stored.key();
        if (stored.job().isTemplate() && dice.chance(60)) return Optional.of(launch(stored));
        Optional<Id> deployment =
                cluster.state().latestDeployment(key).filter(Deployment::isActive).map(Deployment::id);
        return switch (dice.random().nextInt(16)) {
            case 0 -> Optional.of(new JobCommand.DeregisterJob(key, dice.chance(50), dice.chance(20), 0));
            case 1, 2 -> {
                int count = dice.random().nextInt(stored.job().jobType().isSystem() ? 2 : 6);
                yield Optional.of(new JobCommand.ScaleJob(key, "g", count, "", false, Map.of(), null, 0));
            }
            case 3 -> Optional.of(new JobCommand.RevertJob(key, Math.max(0, stored.spec().version() - 1), null));
            case 4 ->
                dice.anyOf(cluster.live(key.id()))
                        .map(victim -> new AllocationCommand.StopAllocation(victim.id(), dice.chance(20)));
            case 5 -> Optional.of(new EvaluationCommand.EvaluateJob(key, dice.chance(50)));
            case 6, 7, 8, 9 -> deployment.map(id -> new DeploymentCommand.PromoteDeployment(id, List.of()));
            case 10 -> deployment.map(id -> new DeploymentCommand.PauseDeployment(id, dice.chance(50)));
            case 11 -> deployment.map(id -> new DeploymentCommand.FailDeployment(id, "by hand", dice.chance(50)));
            default -> Optional.empty();
        };
    }

    private Command launch(StoredJob parent) {
        if (parent.job().periodic() != null) return new JobCommand.LaunchPeriodicJob(parent.key(), cluster.now(), true);
        String child = parent.key().id() + "/dispatch-" + dispatches++;
        return new JobCommand.DispatchJob(
                parent.key(), child, Map.of(), Bytes.ofUtf8(""), dice.oneOf(List.of("", "", "a", "b")), 0);
    }

    private Command registration(String id) {
        if (!shapes.containsKey(id) || dice.chance(30)) shapes.put(id, dice.random().nextLong());
        RandomJobs shape = new RandomJobs(new SplittableRandom(shapes.get(id)));
        String kind = id.substring(0, id.indexOf('-'));
        String type = kind.startsWith("p") ? "batch" : kind;
        boolean promotesItself = shape.chance(50);
        TestJob job = group(shape, type, id, promotesItself)
                .inJob("priority = " + dice.oneOf(List.of(20, 50, 80)));
        if (shape.chance(20)) job.inJob(group(shape, type, id, promotesItself).asGroup("h"));
        if (kind.equals("parameterized")) job.inJob(block("parameterized", ""));
        // The first three minutes of a run, by the clocks of India.
        if (kind.equals("periodic"))
            job.inJob(block(
                    "periodic",
                    "crons = [\"31-33 5 * * *\"]; time_zone = \"Asia/Kolkata\"; prohibit_overlap = " + shape.chance(30)));
        return new JobCommand.RegisterJob(job.build(), null, null, 0);
    }

    private TestJob group(RandomJobs shape, String type, String id, boolean promotesItself) {
        TestJob job = shape.draw(type, id).release(dice.oneOf(RELEASES));
        job.inGroup(block(
                "restart", "attempts = %d; delay = \"2s\"; interval = \"24h\"; mode = \"fail\"".formatted(shape.random().nextInt(2))));
        if (shape.chance(40)) job.inGroup(shape.disconnectBlock(type));
        if (shape.chance(15)) job.inGroup("shutdown_delay = \"3s\"");
        if (shape.chance(15)) job.inGroup(hook("init", "prestart", false));
        if (shape.chance(8)) job.inGroup(hook("proxy", "prestart", true));
        if (shape.chance(8)) job.inGroup(hook("cleanup", "poststop", false));
        if (!type.startsWith("sys"))
            job.inGroup(block(
                    "reschedule",
                    "delay = \"5s\"; delay_function = \"constant\"; attempts = %d; interval = \"24h\"; unlimited = false"
                            .formatted(shape.random().nextInt(1, 3))));
        if (type.endsWith("batch")) return job;
        int canaries = shape.oneOf(type.equals("system") ? List.of(0, 50) : List.of(0, 0, 1, 2));
        return job.update("max_parallel = %d; canary = %d; auto_promote = %s; auto_revert = %s;"
                        .formatted(shape.random().nextInt(1, 3), canaries, canaries > 0 && promotesItself, shape.chance(50))
                + "min_healthy_time = \"2s\"; healthy_deadline = \"20s\"; progress_deadline = \"30s\"");
    }

    private static String hook(String name, String when, boolean sidecar) {
        return block(
                "task \"%s\"".formatted(name),
                String.join(
                        ";",
                        "driver = \"raw_exec\"",
                        block("config", "command = \"hook\""),
                        block("lifecycle", "hook = \"%s\"; sidecar = %s".formatted(when, sidecar)),
                        block("resources", "cpu = 10; memory = 10")));
    }
}
