package dev.caravan.model.diff;

import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.schema.HclNames;
import dev.caravan.model.schema.ReplacesAllocation;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides from the fields marked {@link ReplacesAllocation} whether a change can be made in place. */
public final class Replacement {
    private Replacement() {}

    /** Whether the group's allocations must be replaced to go from one admitted version of a job to the other. */
    public static boolean replacesAllocation(Job before, Job after, String group) {
        List<TaskGroup> old = before.group(group).stream().toList();
        List<TaskGroup> current = after.group(group).stream().toList();
        return old.size() != current.size() || between(before.withTaskGroups(old), after.withTaskGroups(current));
    }

    static boolean between(@Nullable Object before, @Nullable Object after) {
        return !footprint(before).equals(footprint(after));
    }

    /** The marked values in and under a block, and what identifies it. Repeated blocks count in any order. */
    private static Map<String, Object> footprint(@Nullable Object block) {
        if (block == null) {
            return Map.of();
        }
        Map<String, Object> marked = new HashMap<>();
        for (Component component : RecordShape.of(block.getClass()).components()) {
            Object value = component.get(block);
            if (value == null) {
                continue;
            }
            if (component.has(ReplacesAllocation.class)) {
                marked.put(component.name(), value);
                continue;
            }
            Set<Map<String, Object>> inner = blocksIn(component.type(), value).stream()
                    .map(Replacement::footprint)
                    .filter(footprint -> !footprint.isEmpty())
                    .collect(Collectors.toSet());
            if (!inner.isEmpty()) {
                marked.put(component.name(), inner);
            }
        }
        if (!marked.isEmpty()) {
            marked.put("", BlockDiff.key(block));
        }
        return marked;
    }

    private static Collection<?> blocksIn(ValueType type, Object value) {
        if (HclNames.isRepeatedBlock(type)) {
            return value instanceof Map<?, ?> map ? map.values() : (Collection<?>) value;
        }
        return value instanceof Record ? List.of(value) : List.of();
    }
}
