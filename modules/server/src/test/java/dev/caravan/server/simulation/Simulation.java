package dev.caravan.server.simulation;

import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.node.LastDrain;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.state.Applied;
import dev.caravan.state.Change;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.command.ClusterCommand;
import dev.caravan.state.command.Command;
import dev.caravan.state.command.NodeCommand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;

/** One run, decided by its seed: users work while faults strike, then the faults stop and all must come to rest. */
final class Simulation {
    private static final int QUIET_SECONDS = 30;
    private static final int PATIENCE_SECONDS = 900;
    private static final int MOST_COMMANDS = 1500;
    private static final int SEEDS_BETWEEN_TOTALS = 1000;

    private final RandomJobs dice;
    private final SimulatedCluster cluster;
    private final Set<Fault> faults = EnumSet.noneOf(Fault.class);
    private final List<Link> links = new ArrayList<>();
    private final Map<Id, Link> linksByNode = new HashMap<>();
    private int plannedInTerm;

    Simulation(long seed) {
        dice = new RandomJobs(new SplittableRandom(seed).split());
        cluster = new SimulatedCluster(seed);
        if (Boolean.getBoolean("simulation.trace")) cluster.observe(Trace::print);
        cluster.observe(new History()::check);
        cluster.observe(LimitInvariants::check);
        cluster.observe(this::tellNodes);
    }

    /** Plays the seeds from the first argument on, as many as the second says, and prints those that fail. */
    public static void main(String[] arguments) {
        long first = Long.parseLong(arguments[0]);
        long count = Long.parseLong(arguments[1]);
        long failed = 0;
        long played = 0;
        while (played < count && (failed == 0 || !Boolean.getBoolean("simulation.untilFailure"))) {
            Optional<String> failure = failureOf(first + played++);
            failure.ifPresent(System.out::println);
            if (failure.isPresent()) failed++;
            if (played % SEEDS_BETWEEN_TOTALS == 0 && played < count) printTotal(first, played, failed);
        }
        printTotal(first, played, failed);
        System.exit(failed == 0 ? 0 : 1);
    }

    private static void printTotal(long first, long played, long failed) {
        Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
        System.out.printf(
                "%d of %d seeds failed, from %d on, in %d s of CPU%n", failed, played, first, cpu.toSeconds());
    }

    static Optional<String> failureOf(long seed) {
        try {
            new Simulation(seed).play();
            return Optional.empty();
        } catch (AssertionError | RuntimeException e) {
            if (Boolean.getBoolean("simulation.trace")) e.printStackTrace(System.out);
            return Optional.of("seed %d: %.400s".formatted(seed, e));
        }
    }

    /** Most runs are small, since most faults need few steps, and a few are large. */
    State play() {
        int scale = dice.chance(1) ? 3 : 1;
        // A round trip costs more than all else in a step, so most runs make one only now and then.
        int auditPercent = dice.chance(5) ? 100 : 3;
        for (Fault fault : Fault.values()) {
            if (dice.chance(35)) faults.add(fault);
        }
        for (int i = dice.random().nextInt(2, 5) * scale; i > 0; i--) addNode();
        var preemption = new SchedulerConfiguration.Preemption(true, dice.chance(30), dice.chance(30), dice.chance(50));
        cluster.submit(new ClusterCommand.ConfigureScheduler(
                SchedulerConfiguration.DEFAULT.withPreemptionConfig(preemption), null));
        Workload workload = new Workload(cluster, dice, dice.random().nextInt(1, 4) * scale);
        for (int step = dice.random().nextInt(4, 16) * scale; step > 0; step--) {
            attempt(workload::act);
            if (dice.chance(50)) tick();
            if (dice.chance(70)) dice.anyOf(List.copyOf(faults)).ifPresent(fault -> attempt(() -> strike(fault)));
            if (dice.chance(3)) addNode();
            for (int seconds = dice.oneOf(List.of(0, 1, 2, 5, 8, 30)); seconds > 0; seconds--) tick();
            if (dice.chance(auditPercent)) cluster.takeSnapshot();
        }
        if (faults.contains(Fault.CHANGE_OF_LEADER) && dice.chance(40)) fallMidway(workload);
        faults.clear();
        links.forEach(link -> link.reachable = true);
        awaitRest();
        cluster.takeSnapshot();
        return cluster.state();
    }

    /** The last fault of all, so that no later event makes up for what the next leader overlooks. */
    private void fallMidway(Workload workload) {
        if (dice.chance(50)) addNode();
        else attempt(workload::act);
        cluster.work(dice.random().nextInt(2));
        cluster.handOver();
    }

    private static void attempt(Runnable request) {
        try {
            request.run();
        } catch (Refusal _) {
            // An operator's request may well be out of place.
        }
    }

    private void addNode() {
        int size = dice.oneOf(List.of(600, 1000, 1500));
        NodeProfile profile =
                new SimulatedNode(links.size(), size, size, Map.of("rack", "r" + links.size() % 2)).profile;
        var link = new Link(
                new WorkingNode(profile, cluster.now()), cluster, dice.random().split(), faults);
        links.add(link);
        linksByNode.put(profile.id(), link);
        link.tick();
    }

    private void tellNodes(State before, Applied step) {
        for (Change<Allocation> change : step.changes().allocations()) {
            if (change.before() == null
                    || change.after() == null
                    || change.before().allocModifyIndex() != change.after().allocModifyIndex())
                linksByNode
                        .get(change.latest().nodeId())
                        .changed(change.latest().id());
        }
    }

    private void tick() {
        cluster.skip(Duration.ofSeconds(1));
        links.forEach(Link::tick);
        if (faults.contains(Fault.CHANGE_OF_LEADER) && dice.chance(1)) cluster.handOver();
        else if (faults.contains(Fault.BUSY_LEADER) && dice.chance(60))
            cluster.work(dice.random().nextInt(2));
        else catchUp();
    }

    /** Planning afresh is dear, so it is done for each new leader, and otherwise now and then. */
    private void catchUp() {
        cluster.settle();
        if (cluster.term() != plannedInTerm || dice.chance(3))
            Invariants.noRoomIsOverlooked(cluster.state(), cluster.now());
        plannedInTerm = cluster.term();
    }

    /** A new leader loses what was proposed and has not committed. */
    private void strike(Fault fault) {
        Link link = target();
        Id node = link.node.profile.id();
        switch (fault) {
            case LOST_MESSAGES, LATE_MESSAGES, BUSY_LEADER -> {} // These strike at any second.
            case CHANGE_OF_LEADER -> {
                if (dice.chance(50)) cluster.work(dice.random().nextInt(2));
                if (dice.chance(30)) cluster.elect();
                else cluster.handOver();
            }
            case SERVER_RESTART -> {
                Duration outage = Duration.ofSeconds(dice.oneOf(List.of(0, 30, 600)));
                cluster.skip(outage);
                links.forEach(each -> each.node.moveClock(outage));
                cluster.restart(dice.chance(80));
            }
            case CLOCK_JUMP -> {
                Duration jump = Duration.ofSeconds(dice.oneOf(List.of(-120, -10, 10, 120, 7200)));
                if (dice.chance(60)) cluster.jumpClock(jump);
                else link.node.moveClock(jump);
            }
            case FLAPPING_NODE -> link.reachable = !link.reachable;
            case AGENT_RESTART -> link.restartAgent(false);
            case REBOOT -> link.restartAgent(true);
            case TASK_CRASH ->
                dice.anyOf(link.node.runners().stream()
                                .filter(Runner::hasProcess)
                                .toList())
                        .ifPresent(Runner::crash);
            case TEMPLATE_CHANGE -> links.forEach(each -> each.node.runners().forEach(Runner::changeTemplate));
            case DRAIN -> cluster.propose(drainOrUndo(node));
            case INELIGIBLE_NODE ->
                cluster.propose(new NodeCommand.SetNodeEligibility(
                        node, takesWork(node) ? Node.Eligibility.INELIGIBLE : Node.Eligibility.ELIGIBLE));
            case PURGED_NODE -> cluster.propose(new NodeCommand.PurgeNode(node));
            case GARBAGE_COLLECTION -> cluster.collectGarbage();
        }
    }

    /** Often a node of a job whose canaries are out, since that is where a fault does most harm. */
    private Link target() {
        State state = cluster.state();
        List<Allocation> amidCanaries = state.deployments()
                .all()
                .filter(each -> each.isActive() && each.awaitsPromotion())
                .flatMap(each -> cluster.live(each.jobId()).stream())
                .toList();
        return dice.anyOf(amidCanaries)
                .filter(_ -> dice.chance(70))
                .map(each -> linksByNode.get(each.nodeId()))
                .orElseGet(() -> dice.oneOf(links));
    }

    private boolean takesWork(Id node) {
        return cluster.state().nodes().find(node).filter(Node::takesNewWork).isPresent();
    }

    private Command drainOrUndo(Id node) {
        if (!takesWork(node)) return new NodeCommand.EndDrain(node, LastDrain.Status.CANCELED, true, Map.of());
        Duration deadline = Duration.ofSeconds(dice.oneOf(List.of(-1, 20, 90)));
        return new NodeCommand.DrainNode(node, deadline, dice.chance(25), Map.of());
    }

    /** Waits for a quiet spell at whose end all is as it should be. A timer may run for longer than one spell. */
    private void awaitRest() {
        long calmSince = cluster.state().index();
        for (int waited = 0; ; waited += QUIET_SECONDS) {
            long index = cluster.state().index();
            for (int i = 0; i < QUIET_SECONDS; i++) tick();
            try {
                if (index == cluster.state().index()) {
                    Rest.check(
                            cluster.state(),
                            cluster.now(),
                            links.stream().map(link -> link.node).toList());
                    LimitInvariants.checkAtRest(cluster.state());
                    return;
                }
            } catch (AssertionError unrest) {
                if (waited >= PATIENCE_SECONDS) throw unrest;
            }
            Expect.that(
                    index - calmSince < MOST_COMMANDS && waited < 4 * PATIENCE_SECONDS,
                    "the state stops changing",
                    index);
        }
    }
}
