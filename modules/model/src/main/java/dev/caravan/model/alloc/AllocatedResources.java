package dev.caravan.model.alloc;

import dev.caravan.model.codec.Shared;
import dev.caravan.model.job.Port;
import java.util.List;
import java.util.Map;

/**
 * What an allocation was given on its node.
 *
 * @param cpuMhz the most that its tasks need at one time, since some run before or after the others
 * @param memoryMb likewise
 */
@Shared
public record AllocatedResources(
        Map<String, TaskShare> tasks, long cpuMhz, long memoryMb, long diskMb, List<AllocatedPort> ports) {

    /**
     * @param cores those that the task has to itself; they count in {@code cpuMhz}
     * @param memoryMaxMb the hard limit where memory is oversubscribed, -1 for no limit, or else 0
     */
    public record TaskShare(long cpuMhz, List<Integer> cores, long memoryMb, long memoryMaxMb) {}

    /** What a label or a number stands for inside the allocation's network; 0 if nothing. */
    public int portInside(String label) {
        return ports().stream()
                .filter(port -> port.label().equals(label))
                .findFirst()
                .map(port -> port.to() > 0 ? port.to() : port.value())
                .orElseGet(() -> Port.isNumber(label) ? Integer.parseInt(label) : 0);
    }
}
