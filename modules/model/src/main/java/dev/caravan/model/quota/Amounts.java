package dev.caravan.model.quota;

import dev.caravan.model.codec.Json;
import dev.caravan.model.job.Resources;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;

/** What tasks ask for in their {@code resources} blocks. In a limit, zero allows any amount and a negative one none. */
public record Amounts(@Json("CPU") long cpu, long cores, long memoryMb, long memoryMaxMb) {
    public static final Amounts ZERO = new Amounts(0, 0, 0, 0);

    /** One allocation's. A task with no {@code memory_max} has its {@code memory} as its hard limit. */
    public static Amounts of(TaskGroup group) {
        Amounts sum = ZERO;
        for (Task task : group.tasks()) {
            Resources asked = task.resources();
            sum = sum.plus(
                    new Amounts(
                            asked.cores() > 0 ? 0 : asked.cpu(),
                            asked.cores(),
                            asked.memoryMb(),
                            Math.max(asked.memoryMb(), asked.memoryMaxMb())),
                    1);
        }
        return sum;
    }

    public Amounts plus(Amounts other, int times) {
        return new Amounts(
                cpu + times * other.cpu,
                cores + times * other.cores,
                memoryMb + times * other.memoryMb,
                memoryMaxMb + times * other.memoryMaxMb);
    }
}
