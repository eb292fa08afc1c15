package dev.caravan.scheduler.placement;

import dev.caravan.model.eval.SchedulerConfiguration;

/**
 * Scores what an allocation would leave of a node.
 *
 * <p>Bin packing prefers the fullest node, but shuns one on which the allocation would use up CPU and strand memory, or
 * the reverse. Stranding counts only as far as the cluster is short of the stranded resource: where memory is what every
 * job wants, idle CPU is no reason to start on another node.
 */
record Packing(boolean spreads, float strandedCpuCost, float strandedMemoryCost) {
    /** No score lies outside plus or minus this. */
    static final float RANGE = 8;

    // Found by trying mixes of sizes; the results are alike from half to twice these values.
    private static final float STRANDING_WEIGHT = 6;
    private static final float NEARLY_USED_UP = 0.2f;
    private static final int SCARCITY_EXPONENT = 4;

    /** Costs go in steps, so that ranks stay good while the cluster's load drifts. */
    private static final float COST_STEP = 0.25f;

    static Packing of(SchedulerConfiguration.Algorithm algorithm, double cpuLoad, double memoryLoad) {
        return new Packing(
                algorithm == SchedulerConfiguration.Algorithm.SPREAD,
                cost(cpuLoad, memoryLoad),
                cost(memoryLoad, cpuLoad));
    }

    private static float cost(double load, double otherLoad) {
        if (load <= 0) return 0;
        double scarcity = load >= otherLoad ? 1 : Math.pow(load / otherLoad, SCARCITY_EXPONENT);
        return COST_STEP * (float) Math.rint(STRANDING_WEIGHT * scarcity / COST_STEP);
    }

    /** All four are shares of the node. Higher is better. */
    float score(float freeCpu, float freeMemory, float cpu, float memory) {
        float cpuLeft = freeCpu - cpu;
        float memoryLeft = freeMemory - memory;
        float empty = (cpuLeft + memoryLeft) / 2;
        if (spreads) return empty;
        return 1 - empty - (stranded(cpuLeft, memoryLeft) - stranded(freeCpu, freeMemory));
    }

    private float stranded(float cpu, float memory) {
        float scarcer = Math.min(cpu, memory);
        if (scarcer >= NEARLY_USED_UP) return 0;
        float surplus = cpu > memory ? (cpu - memory) * strandedCpuCost : (memory - cpu) * strandedMemoryCost;
        return surplus * (1 - scarcer / NEARLY_USED_UP);
    }
}
