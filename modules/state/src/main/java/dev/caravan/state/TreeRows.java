package dev.caravan.state;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** Rows with any key, in a balanced tree. */
final class TreeRows<K extends Comparable<K>, V> extends Rows<K, V> {
    private final TreePMap<K, V> tree;

    TreeRows(TreePMap<K, V> tree) {
        this.tree = tree;
    }

    @Override
    public int size() {
        return tree.size();
    }

    @Override
    public @Nullable V get(Object key) {
        return tree.get(key);
    }

    @Override
    Rows<K, V> with(List<Edit<K, V>> edits) {
        TreePMap<K, V> result = tree;
        for (Edit<K, V> edit : edits) {
            V row = edit.row();
            result = row == null ? result.minus(edit.key()) : result.plus(edit.key(), row);
        }
        return new TreeRows<>(result);
    }

    @Override
    Iterator<Entry<K, V>> entriesFrom(@Nullable K first) {
        return (first == null ? tree : tree.tailMap(first, true)).entrySet().iterator();
    }
}
