package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;

import dev.caravan.model.Bytes;
import dev.caravan.model.FrozenMap;
import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.Feature;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.Command;
import dev.caravan.state.command.DeploymentCommand;
import dev.caravan.state.command.EvaluationCommand;
import dev.caravan.state.command.JobCommand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;

/** What users do in a run: they submit, change, scale, launch and stop a few jobs, and steer their deployments. */
final class Workload {
    private static final List<String> KINDS = List.of(
            "service", "service", "service", "service", "batch", "system", "sysbatch", "periodic", "parameterized");
    private static final List<String> RELEASES = List.of("v1", "v1", "v2", "v2", "v3", "crash", "hang");

    private static final int SHAPES_OF_A_KIND = 1000;

    /** Stands for all of a job but its ID, priority and releases. */
    private record Shape(String kind, int seed) {}

    /** Reading a job file costs more than scheduling it, so runs share what has been read. */
    private static final Map<Shape, Job> READ = new ConcurrentHashMap<>();

    private final SimulatedCluster cluster;
    private final RandomJobs dice;
    private final PlacingWorkload placing;
    private final List<String> jobs = new ArrayList<>();

    /** Most updates keep a job's shape. */
    private final Map<String, Shape> shapes = new HashMap<>();

    private int dispatches;

    Workload(SimulatedCluster cluster, RandomJobs dice, int size) {
        this.cluster = cluster;
        this.dice = dice;
        placing = new PlacingWorkload(cluster, dice);
        cluster.submit(new ClusterCommand.RaiseFeatureLevel(Feature.LATEST_LEVEL));
        for (int i = 0; i < size; i++) jobs.add(dice.oneOf(KINDS) + "-" + i);
    }

    /** Does one thing, and leaves it uncommitted. */
    void act() {
        if (dice.chance(4)) placing.changeQuota();
        String id = dice.oneOf(jobs);
        StoredJob stored = cluster.state().jobs().get(SimulatedCluster.key(id));
        cluster.propose(stored == null ? registration(id) : change(stored).orElseGet(() -> registration(id)));
    }

    private Optional<Command> change(StoredJob stored) {
        JobKey key = stored.key();
        if (stored.job().isTemplate() && dice.chance(60)) return Optional.of(launch(stored));
        if (stored.job().jobType() == JobType.SERVICE && dice.chance(12)) return Optional.of(placing.rebalance(stored));
        Optional<Id> deployment = cluster.state()
                .latestDeployment(key)
                .filter(Deployment::isActive)
                .map(Deployment::id);
        return switch (dice.random().nextInt(16)) {
            case 0 -> Optional.of(new JobCommand.DeregisterJob(key, dice.chance(50), dice.chance(20), 0));
            case 1, 2 -> {
                int count = dice.random().nextInt(stored.job().jobType().isSystem() ? 2 : 6);
                yield Optional.of(new JobCommand.ScaleJob(key, "g", count, "", false, Map.of(), null, 0));
            }
            case 3 ->
                Optional.of(
                        new JobCommand.RevertJob(key, Math.max(0, stored.spec().version() - 1), null));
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
        if (!shapes.containsKey(id) || dice.chance(30))
            shapes.put(
                    id,
                    new Shape(id.substring(0, id.indexOf('-')), dice.random().nextInt(SHAPES_OF_A_KIND)));
        Job shaped = READ.computeIfAbsent(shapes.get(id), Workload::read);
        Job job = shaped.with()
                .id(id)
                .name(id)
                .priority(dice.oneOf(List.of(20, 50, 80)))
                .taskGroups(
                        shaped.taskGroups().stream().map(this::withSomeRelease).toList())
                .build();
        return new JobCommand.RegisterJob(placing.adorn(job, jobs), null, null, 0);
    }

    private TaskGroup withSomeRelease(TaskGroup group) {
        Map<String, Object> config = FrozenMap.copyOf(Map.of("command", dice.oneOf(RELEASES)));
        return group.withTasks(group.tasks().stream()
                .map(task -> task.lifecycle() == null ? task.withConfig(config) : task)
                .toList());
    }

    private static Job read(Shape wanted) {
        RandomJobs shape = new RandomJobs(new SplittableRandom(wanted.seed()).split());
        String kind = wanted.kind();
        String type = kind.startsWith("p") ? "batch" : kind;
        boolean promotesItself = shape.chance(50);
        TestJob job = group(shape, type, promotesItself);
        if (shape.chance(20)) job.inJob(group(shape, type, promotesItself).asGroup("h"));
        if (kind.equals("parameterized"))
            job.inJob(block(
                    "parameterized", shape.oneOf(List.of("", "max_running = 1", "max_running = 2; keep_runs = 1"))));
        // The first three minutes of a run, by the clocks of India.
        if (kind.equals("periodic"))
            job.inJob(block(
                    "periodic",
                    "crons = [\"31-33 5 * * *\"]; time_zone = \"Asia/Kolkata\"; prohibit_overlap = "
                            + shape.chance(30)));
        return job.build();
    }

    private static TestJob group(RandomJobs shape, String type, boolean promotesItself) {
        TestJob job = shape.draw(type, "any");
        job.inGroup(block(
                "restart",
                "attempts = %d; delay = \"2s\"; interval = \"24h\"; mode = \"fail\""
                        .formatted(shape.random().nextInt(2))));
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
        if (type.endsWith("batch")) return shape.chance(30) ? job.inGroup("max_run_duration = \"20s\"") : job;
        int canaries = shape.oneOf(type.equals("system") ? List.of(0, 50) : List.of(0, 0, 1, 2));
        return job.update("max_parallel = %d; canary = %d; auto_promote = %s; auto_revert = %s;"
                        .formatted(
                                shape.random().nextInt(1, 3),
                                canaries,
                                canaries > 0 && promotesItself,
                                shape.chance(50))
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
