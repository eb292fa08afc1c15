package dev.caravan.state;

import dev.caravan.model.Id;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What one command adds to and takes from a list of IDs. The lists are plain arrays that are copied on change: that
 * costs four bytes a member, and for their usual sizes less time than a tree would.
 */
final class Membership {
    private final List<Id> joined = new ArrayList<>(1);
    private Set<Id> left = Set.of();

    void note(Change<?> change, Id id) {
        if (change.before() == null) joined.add(id);
        if (change.after() != null) return;
        if (left.isEmpty()) left = new HashSet<>();
        left.add(id);
    }

    List<Id> applyTo(List<Id> members) {
        if (joined.isEmpty() && left.isEmpty()) return members;
        List<Id> staying = left.isEmpty()
                ? members
                : members.stream().filter(id -> !left.contains(id)).toList();
        Id[] result = staying.toArray(new Id[staying.size() + joined.size()]);
        for (int i = 0; i < joined.size(); i++) result[staying.size() + i] = joined.get(i);
        return Collections.unmodifiableList(Arrays.asList(result));
    }
}
