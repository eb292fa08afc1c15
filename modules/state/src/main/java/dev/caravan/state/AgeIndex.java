package dev.caravan.state;

import dev.caravan.model.Id;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.pcollections.TreePMap;

/** IDs by create index and then by ID, which is the order of the API's lists. It has one entry for each command. */
public record AgeIndex(TreePMap<Long, List<Id>> cohorts) {
    static final AgeIndex EMPTY = new AgeIndex(TreePMap.empty());

    Stream<Id> from(long createIndex, boolean newestFirst) {
        if (!newestFirst)
            return cohorts.tailMap(createIndex, true).values().stream().flatMap(List::stream);
        return cohorts.headMap(createIndex, true).descendingMap().values().stream()
                .flatMap(cohort -> cohort.reversed().stream());
    }

    <V> AgeIndex updated(List<Change<V>> oldestFirst, ToLongFunction<V> createIndex, Function<V, Id> id) {
        Map<Long, Membership> edits = new HashMap<>();
        for (Change<V> change : oldestFirst) {
            if (change.isUpdate()) continue;
            edits.computeIfAbsent(createIndex.applyAsLong(change.latest()), _ -> new Membership())
                    .note(change, id.apply(change.latest()));
        }
        TreePMap<Long, List<Id>> result = cohorts;
        for (var edit : edits.entrySet()) {
            List<Id> cohort = edit.getValue().applyTo(cohorts.getOrDefault(edit.getKey(), List.of()));
            result = cohort.isEmpty() ? result.minus(edit.getKey()) : result.plus(edit.getKey(), List.copyOf(cohort));
        }
        return new AgeIndex(result);
    }
}
