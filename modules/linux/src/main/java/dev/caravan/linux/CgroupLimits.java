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
    public CgroupLimits {
        cores = List.copyOf(cores);
    }
}
