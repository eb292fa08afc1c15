package dev.caravan.acl;

import java.util.HashSet;
import java.util.Set;

/** The rights that one rule gives. A rule that denies outweighs every other of the same name. */
record Grant<R>(Set<R> rights, boolean denies) {
    static <R> Grant<R> of(Set<R> rights) {
        return new Grant<>(Set.copyOf(rights), false);
    }

    static <R> Grant<R> denial() {
        return new Grant<>(Set.of(), true);
    }

    Grant<R> plus(Grant<R> other) {
        if (denies || other.denies) return denial();
        Set<R> both = new HashSet<>(rights);
        both.addAll(other.rights);
        return of(both);
    }
}
