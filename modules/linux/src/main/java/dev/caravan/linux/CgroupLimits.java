package dev.caravan.linux;

import java.util.List;

/**
 * What the processes of a cgroup may use.
 *
 * @param memoryBytes the hard limit; 0 for none
 * @param reservedMemoryBytes what is reclaimed last under pressure; 0 for none
 * @param cpuShares the weight against other cgroups, in cgroup v1's units
 * @param cores the CPUs to keep to; empty for any
 */
public record CgroupLimits(long memoryBytes, long reservedMemoryBytes, int cpuShares, List<Integer> cores) {
    static final int MIN_SHARES = 2;
    static final int MAX_SHARES = 262_144;

    public CgroupLimits {
        cores = List.copyOf(cores);
    }

    /** The shares, within what the kernel takes. */
    public int boundedShares() {
        return Math.clamp(cpuShares, MIN_SHARES, MAX_SHARES);
    }
}
