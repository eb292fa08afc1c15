package dev.caravan.scheduler.placement;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Id;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.DriverInfo;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.scheduler.placement.Verdict.Obstacle;
import dev.caravan.state.NodeUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Puts a node through the tests that placing uses, going on past each that fails, and words the outcomes. */
final class Examination {
    private static final double OPERATOR_STEP = 1.5;
    private static final double RULE_CHANGE = 2;
    private static final double NODE_CHANGE = 4;
    /** The least memory or disk that a job file may ask for. */
    private static final long LEAST_MB = 10;

    private final Planning planning;
    private final Ledger ledger;
    private final Demand demand;
    private final int cores;
    private final List<NodeRule> rules = new ArrayList<>();
    private final IntFunction<@Nullable String> objectionTo;

    Examination(
            Planning planning,
            TaskGroup group,
            Requirements requirements,
            Demand demand,
            IntFunction<@Nullable String> objectionTo) {
        this.planning = planning;
        this.demand = demand;
        this.objectionTo = objectionTo;
        ledger = planning.ledger();
        cores = group.tasks().stream()
                .mapToInt(task -> task.resources().cores())
                .sum();
        rules.add(requirements.pool());
        rules.add(requirements.datacenters());
        rules.addAll(requirements.rules());
    }

    List<Verdict> ofEveryNode(@Nullable Id pinned) {
        return planning.state().nodes().all().map(node -> of(node, pinned)).toList();
    }

    private Verdict of(Node node, @Nullable Id pinned) {
        int slot = ledger.slotOf(node.id());
        List<Obstacle> obstacles = new ArrayList<>();
        if (!node.takesNewWork()) obstacles.add(closed(node));
        if (pinned != null && !pinned.equals(node.id()))
            obstacles.add(new Obstacle(
                    "sticky volume", "the node that has it", "", "delete the volume's claim", NODE_CHANGE));
        for (NodeRule rule : rules) {
            if (!ledger.meeting(rule).get(slot)) obstacles.add(broken(rule, node.profile()));
        }
        String objection = objectionTo.apply(slot);
        if (objection != null
                && obstacles.stream().noneMatch(known -> known.rule().equals(objection))) {
            obstacles.add(
                    objection.equals(NodeRule.MISSING_VOLUMES)
                            ? lacking(objection)
                            : new Obstacle(
                                    objection, "", "", "add a node, or relax the distinct constraint", RULE_CHANGE));
        }
        addShortfalls(ledger.host(slot), ledger.usage(slot), obstacles);
        return new Verdict(node, List.copyOf(obstacles));
    }

    private static Obstacle closed(Node node) {
        if (node.status() != Node.Status.READY)
            return new Obstacle(
                    "node status", "ready", WireNames.of(node.status()), "bring the node back", NODE_CHANGE);
        return node.drain()
                ? new Obstacle("eligibility", "eligible", "draining", "end the node's drain", RULE_CHANGE)
                : new Obstacle("eligibility", "eligible", "ineligible", "mark the node eligible", OPERATOR_STEP);
    }

    private static Obstacle broken(NodeRule rule, NodeProfile node) {
        return switch (rule) {
            case NodeRule.InPool pool ->
                new Obstacle(
                        "node pool",
                        pool.pool(),
                        node.nodePool(),
                        "set node_pool to \"" + node.nodePool() + "\"",
                        RULE_CHANGE);
            case NodeRule.InDatacenters wanted ->
                new Obstacle(
                        "datacenter",
                        String.join(", ", wanted.patterns()),
                        node.datacenter(),
                        "add \"" + node.datacenter() + "\" to datacenters",
                        RULE_CHANGE);
            case NodeRule.Compares constraint ->
                new Obstacle(
                        "constraint",
                        constraint.reason(),
                        requireNonNullElse(NodeRule.valueOf(constraint.left(), node), "not set"),
                        "meet or remove the constraint " + constraint.reason(),
                        RULE_CHANGE);
            case NodeRule.HasDriver driver -> {
                DriverInfo info = node.drivers().get(driver.name());
                yield new Obstacle(
                        "driver",
                        driver.name(),
                        info != null && info.detected() ? "unhealthy" : "not detected",
                        "get the " + driver.name() + " driver working",
                        NODE_CHANGE);
            }
            default -> lacking(rule.reason());
        };
    }

    private static Obstacle lacking(String reason) {
        return new Obstacle(reason, "", "", "provide the " + reason, NODE_CHANGE);
    }

    /** A fit names only the first resource that is short, so each in turn is made plentiful and the fit tried again. */
    private void addShortfalls(Host host, NodeUsage actual, List<Obstacle> obstacles) {
        NodeProfile node = host.profile();
        long plenty = Long.MIN_VALUE / 2;
        long cpu = actual.cpuMhz();
        long memory = actual.memoryMb();
        long disk = actual.diskMb();
        int seats = actual.allocations();
        while (demand.fit(
                        host,
                        new NodeUsage(cpu, memory, disk, seats, actual.ports(), actual.cores()),
                        planning.random())
                instanceof Demand.Exhausted(String dimension)) {
            switch (dimension) {
                case "max allocation exceeded" -> {
                    obstacles.add(new Obstacle(
                            "node_max_allocs",
                            "1 allocation",
                            "0 free",
                            "stop an allocation, or raise node_max_allocs",
                            1));
                    seats = 0;
                }
                case "cpu" -> {
                    long needed = demand.leastCpuMhz() + cores * host.mhzPerCore();
                    obstacles.add(shortOf("cpu", "MHz", needed, node.usableCpuMhz(), cpu, 1));
                    cpu = plenty;
                }
                case "memory" -> {
                    obstacles.add(shortOfMemory(node, memory));
                    memory = plenty;
                }
                case "disk" -> {
                    obstacles.add(shortOfDisk(node, disk));
                    disk = plenty;
                }
                case "cores" -> {
                    long taken = host.cores().stream()
                            .filter(actual.cores()::contains)
                            .count();
                    obstacles.add(shortOf("cores", "cores", cores, host.cores().size(), taken, 1));
                    // Cores cannot be made plentiful, so no further fit gets past them.
                    if (memory + demand.memoryMb() > node.usableMemoryMb()) obstacles.add(shortOfMemory(node, memory));
                    if (disk + demand.diskMb() > node.usableDiskMb()) obstacles.add(shortOfDisk(node, disk));
                    return;
                }
                default -> {
                    obstacles.add(new Obstacle(
                            requireNonNull(dimension), "a free port", "taken", "free a port, or ask for another", 1));
                    return;
                }
            }
        }
    }

    private Obstacle shortOfMemory(NodeProfile node, long usedMb) {
        return shortOf("memory", "MiB", demand.memoryMb(), node.usableMemoryMb(), usedMb, LEAST_MB);
    }

    private Obstacle shortOfDisk(NodeProfile node, long usedMb) {
        return shortOf("disk", "MiB", demand.diskMb(), node.usableDiskMb(), usedMb, LEAST_MB);
    }

    private static Obstacle shortOf(String resource, String unit, long needed, long usable, long used, long least) {
        long free = Math.max(0, usable - used);
        List<String> remedies = new ArrayList<>();
        if (free >= least)
            remedies.add("lower the group's %s from %d to %d %s".formatted(resource, needed, free, unit));
        remedies.add("%s %d %s of %s"
                .formatted(needed <= usable ? "free" : "add", needed - (usable - used), unit, resource));
        return new Obstacle(
                resource,
                needed + " " + unit,
                free + " " + unit + " free",
                String.join(", or ", remedies),
                1 - (double) free / Math.max(1, needed));
    }
}
