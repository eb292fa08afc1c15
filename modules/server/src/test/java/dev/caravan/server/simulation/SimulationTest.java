package dev.caravan.server.simulation;

import static dev.caravan.server.simulation.TestJob.block;
import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.DesiredStatus;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.JobType;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.scheduler.reconcile.Seats;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.command.AllocationCommand;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.DeploymentCommand;
import dev.caravan.state.command.JobCommand;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/**
 * Random work and random faults, from a seed. {@code -Dsimulation.seeds=N} runs more seeds, and
 * {@code -Dsimulation.first=SEED} starts at a given one, which replays it exactly.
 */
class SimulationTest {
    private static final List<String> JOBS =
            List.of("service-a", "service-b", "service-c", "batch-a", "system-a", "sysbatch-a");

    @Test
    void everySeedKeepsTheInvariantsAndComesToRest() {
        long first = Long.getLong("simulation.first", 0);
        List<String> failures = new ArrayList<>();
        for (long seed = first; seed < first + Long.getLong("simulation.seeds", 150); seed++) {
            try {
                new Run(seed).play();
            } catch (AssertionError | RuntimeException e) {
                failures.add("seed %d: %s".formatted(seed, e));
            }
        }
        assertThat(failures).isEmpty();
    }

    @Test
    void aSeedReplaysExactly() {
        assertThat(new Run(7).play()).isEqualTo(new Run(7).play());
    }

    private static final class Run {
        private final RandomJobs dice;
        private final SimulatedCluster cluster;

        Run(long seed) {
            dice = new RandomJobs(new SplittableRandom(seed));
            cluster = new SimulatedCluster(seed);
        }

        State play() {
            for (int i = 0; i < 4; i++) cluster.addNode(1500, 1500, Map.of("rack", "r" + i % 2));
            var preemption = new SchedulerConfiguration.Preemption(true, false, false, dice.chance(50));
            cluster.submit(new ClusterCommand.ConfigureScheduler(
                    SchedulerConfiguration.DEFAULT.withPreemptionConfig(preemption), null));
            if (dice.chance(50)) cluster.network.setFaultPercent(20);
            for (int step = 0; step < 40; step++) {
                try {
                    act();
                } catch (Refusal _) {
                    // An operator's request may well be out of place.
                }
                upsetServers();
                cluster.advanceSeconds(dice.oneOf(List.of(0, 1, 1, 3, 25)));
            }
            cluster.nodes.forEach(node -> node.connected = true);
            cluster.network.setFaultPercent(0);
            cluster.advance(Duration.ofMinutes(4));
            cluster.state().jobs().all().forEach(this::isAtRest);
            assertThat(cluster.state().nodes().all()).as("every drain ends").noneMatch(Node::drain);
            assertThat(cluster.state().allocations().all())
                    .as("every outage is settled")
                    .noneMatch(each -> each.isUnknown() || each.isSuperseded());
            return cluster.state();
        }

        /** Each of these loses what was proposed and has not committed. */
        private void upsetServers() {
            switch (dice.random().nextInt(40)) {
                case 0, 1 -> cluster.elect();
                case 2 -> cluster.restart(true);
                case 3 -> {
                    cluster.skip(Duration.ofSeconds(dice.oneOf(List.of(0, 30, 600))));
                    cluster.restart(false);
                }
                case 4, 5 -> cluster.takeSnapshot();
                default -> {}
            }
        }

        private void act() {
            String job = dice.oneOf(JOBS);
            JobKey key = SimulatedCluster.key(job);
            SimulatedNode node = dice.oneOf(cluster.nodes);
            Optional<Allocation> victim = cluster.live(job).stream().findFirst();
            Optional<Id> deployment = cluster.state().latestDeployment(key).map(Deployment::id);
            switch (dice.random().nextInt(22)) {
                case 0 -> cluster.propose(new JobCommand.DeregisterJob(key, dice.chance(50), false, 0));
                case 1 ->
                    cluster.propose(
                            new JobCommand.ScaleJob(key, "g", dice.random().nextInt(6), "", false, Map.of(), null, 0));
                case 2, 12, 13 -> node.connected = !node.connected;
                case 3 ->
                    cluster.propose(new NodeCommand.DrainNode(node.id(), Duration.ofSeconds(60), false, Map.of()));
                case 4, 5 ->
                    cluster.propose(new NodeCommand.EndDrain(node.id(), LastDrain.Status.CANCELED, true, Map.of()));
                case 6 -> victim.ifPresent(cluster::crash);
                case 7 ->
                    victim.ifPresent(each -> cluster.propose(new AllocationCommand.StopAllocation(each.id(), false)));
                case 8, 9 ->
                    deployment.ifPresent(id -> cluster.propose(new DeploymentCommand.PromoteDeployment(id, List.of())));
                case 10 ->
                    deployment.ifPresent(
                            id -> cluster.propose(new DeploymentCommand.PauseDeployment(id, dice.chance(50))));
                case 11 -> cluster.collectGarbage();
                default -> cluster.propose(new JobCommand.RegisterJob(draw(job).build(), null, null, 0));
            }
        }

        private TestJob draw(String id) {
            String type = id.substring(0, id.indexOf('-'));
            TestJob job = dice.draw(type, id)
                    .release(dice.oneOf(List.of("v1", "v2", "v3", "v4", "crash", "hang")))
                    .inJob("priority = " + dice.oneOf(List.of(20, 50, 80)));
            if (dice.chance(60)) job.inGroup(dice.disconnectBlock(type));
            if (!type.startsWith("sys")) {
                job.inGroup(
                        block(
                                "reschedule",
                                "delay = \"5s\"; delay_function = \"constant\"; attempts = 2; interval = \"1h\"; unlimited = false"));
            }
            if (type.endsWith("batch")) return job;
            int canaries = dice.oneOf(type.equals("system") ? List.of(0, 50) : List.of(0, 0, 1, 2));
            return job.update(
                    "max_parallel = %d; canary = %d; auto_promote = %s; auto_revert = %s; healthy_deadline = \"20s\"; progress_deadline = \"30s\""
                            .formatted(
                                    dice.random().nextInt(1, 3),
                                    canaries,
                                    canaries > 0 && dice.chance(50),
                                    dice.chance(50)));
        }

        /** The job has what it asked for, or waits for room that is truly lacking, or for a person. */
        private void isAtRest(StoredJob stored) {
            State state = cluster.state();
            Job job = stored.job();
            List<Allocation> all = cluster.all(job.id());
            List<Evaluation> open = state.evaluationsOf(job.key()).stream()
                    .filter(Evaluation::isOpen)
                    .toList();
            assertThat(open)
                    .as("open evaluations of %s", job.id())
                    .allMatch(each -> each.status() == Evaluation.Status.BLOCKED)
                    .hasSizeLessThan(2);
            if (job.stop()) {
                assertThat(stored.status()).isEqualTo(JobStatus.DEAD);
                assertThat(all).noneMatch(Allocation::isLive);
                return;
            }
            Deployment rollout = state.latestDeployment(job.key())
                    .filter(each -> each.jobModifyIndex() == stored.spec().jobModifyIndex())
                    .orElse(null);
            if (rollout != null && rollout.status() != Deployment.Status.SUCCESSFUL) {
                boolean waitsForPerson = rollout.status() != Deployment.Status.RUNNING
                        || (rollout.awaitsPromotion() && !rollout.promotesItself());
                assertThat(waitsForPerson || !open.isEmpty())
                        .as("%s has ended or waits: %s", job.id(), rollout)
                        .isTrue();
            } else if (job.jobType() == JobType.SYSTEM) {
                Predicate<Node> served = node -> job.taskGroups().getFirst().count() == 0
                        || all.stream()
                                .anyMatch(each ->
                                        each.nodeId().equals(node.id()) && each.desiredStatus() == DesiredStatus.RUN);
                List<String> unserved = state.nodes()
                        .all()
                        .filter(served.negate())
                        .filter(node -> PlainScheduler.fits(state, job, node))
                        .map(node -> node.profile().name())
                        .toList();
                assertThat(unserved).as("the nodes without %s", job.id()).isEmpty();
            } else if (!job.jobType().isSystem()) {
                long seated = all.stream()
                        .filter(each -> Seats.isHeldBy(each, stored.spec()))
                        .count();
                if (open.isEmpty())
                    assertThat(seated).as("the size of %s", job.id()).isEqualTo((long)
                            job.taskGroups().getFirst().count());
                if (!open.isEmpty())
                    assertThat(PlainScheduler.hasRoomFor(state, job))
                            .as("%s is blocked, but fits", job.id())
                            .isFalse();
            }
        }
    }
}
