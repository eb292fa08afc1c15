package dev.caravan.state;

import dev.caravan.model.Id;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What one command adds to and takes from a list of IDs. The lists are plain arrays that are copied on change: that
 * costs four bytes a member, and for their usual sizes less time than a tree would.
 */
final class Membership {
    private final List<Id> joined = new ArrayList<>();
    private final Set<Id> left = new HashSet<>();

    void note(Change<?> change, Id id) {
        if (change.before() == null) joined.add(id);
        if (change.after() == null) left.add(id);
    }

    List<Id> applyTo(List<Id> members) {
        if (joined.isEmpty() && left.isEmpty()) return members;
        List<Id> result = new ArrayList<>(members.size() + joined.size());
        result.addAll(members);
        if (!left.isEmpty()) result.removeIf(left::contains);
        result.addAll(joined);
        return Collections.unmodifiableList(result);
    }
}
