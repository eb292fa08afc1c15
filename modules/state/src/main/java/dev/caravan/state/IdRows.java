package dev.caravan.state;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Id;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * Rows by ID, in a trie over the ID's hex digits. IDs are random, so it is balanced by itself, and finds one row of a
 * million in five steps and one comparison. All edits of a command go in together, and copy each branch once.
 */
final class IdRows<V> extends Rows<Id, V> {
    private static final int DIGITS = 32;
    private static final Branch BARE = new Branch(0, new Object[0]);

    private final Branch root;
    private final int size;

    /** Has a pair of slots for each digit that occurs: an ID and its row, or null and the branch of several rows. */
    private static final class Branch {
        final int digits;
        final @Nullable Object[] slots;

        Branch(int digits, @Nullable Object[] slots) {
            this.digits = digits;
            this.slots = slots;
        }

        /** Where a digit's pair is, or would be. */
        int positionOf(int bit) {
            return 2 * Integer.bitCount(digits & (bit - 1));
        }
    }

    IdRows() {
        this(BARE, 0);
    }

    private IdRows(Branch root, int size) {
        this.root = root;
        this.size = size;
    }

    private static int bitOf(Id id, int depth) {
        long half = depth < DIGITS / 2 ? id.high() : id.low();
        return 1 << ((half >>> (60 - 4 * (depth % (DIGITS / 2)))) & 0xf);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    @SuppressWarnings("unchecked")
    public @Nullable V get(Object key) {
        if (!(key instanceof Id id)) return null;
        Branch branch = root;
        for (int depth = 0; ; depth++) {
            int bit = bitOf(id, depth);
            if ((branch.digits & bit) == 0) return null;
            int position = branch.positionOf(bit);
            if (branch.slots[position] instanceof Id found)
                return id.equals(found) ? (V) branch.slots[position + 1] : null;
            branch = (Branch) requireNonNull(branch.slots[position + 1]);
        }
    }

    @Override
    Rows<Id, V> with(List<Edit<Id, V>> edits) {
        if (edits.isEmpty()) return this;
        Merge<V> merge = new Merge<>(edits);
        Branch merged = merge.into(root, 0, edits.size());
        return new IdRows<>(merged, size + merge.growth);
    }

    /** Walks the trie and the sorted edits side by side. */
    private static final class Merge<V> {
        private final List<Edit<Id, V>> edits;
        private int next;
        int growth;

        Merge(List<Edit<Id, V>> unsorted) {
            edits = new ArrayList<>(unsorted);
            edits.sort((a, b) -> a.key().compareTo(b.key()));
        }

        /** Takes in the edits up to {@code end}, which all belong under this branch. */
        Branch into(Branch old, int depth, int end) {
            int digits = old.digits;
            for (int i = next; i < end; i++) digits |= bitOf(edits.get(i).key(), depth);
            @Nullable Object[] slots = new @Nullable Object[2 * Integer.bitCount(digits)];
            int read = 0;
            int written = 0;
            while (next < end) {
                int bit = bitOf(edits.get(next).key(), depth);
                int upTo = old.positionOf(bit) + ((old.digits & bit) == 0 ? 0 : 2);
                System.arraycopy(old.slots, read, slots, written, upTo - read);
                written += upTo - read - ((old.digits & bit) == 0 ? 0 : 2);
                read = upTo;
                int runEnd = next + 1;
                while (runEnd < end && bitOf(edits.get(runEnd).key(), depth) == bit) runEnd++;
                if (editPair(slots, written, depth, runEnd)) written += 2;
                else digits &= ~bit;
            }
            System.arraycopy(old.slots, read, slots, written, old.slots.length - read);
            written += old.slots.length - read;
            return new Branch(digits, written == slots.length ? slots : Arrays.copyOf(slots, written));
        }

        /** Applies one digit's edits to its pair, which may be empty, and says whether a row is left in it. */
        private boolean editPair(@Nullable Object[] slots, int position, int depth, int end) {
            Id id = (Id) slots[position];
            Object held = slots[position + 1];
            Edit<Id, V> edit = edits.get(next);
            if (end == next + 1 && (held == null || edit.key().equals(id))) {
                next++;
                growth += (edit.row() == null ? 0 : 1) - (held == null ? 0 : 1);
                return setPair(slots, position, edit.row() == null ? null : edit.key(), edit.row());
            }
            if (depth == DIGITS - 1) throw new IllegalStateException("two rows have the ID " + edit.key());
            Branch below = id != null
                    ? new Branch(bitOf(id, depth + 1), new @Nullable Object[] {id, held})
                    : held == null ? BARE : (Branch) held;
            below = into(below, depth + 1, end);
            if (below.slots.length == 2 && below.slots[0] instanceof Id last)
                return setPair(slots, position, last, below.slots[1]);
            return setPair(slots, position, null, below.digits == 0 ? null : below);
        }

        private static boolean setPair(@Nullable Object[] slots, int position, @Nullable Id id, @Nullable Object held) {
            slots[position] = id;
            slots[position + 1] = held;
            return held != null;
        }
    }

    @Override
    Iterator<Entry<Id, V>> entriesFrom(@Nullable Id first) {
        return new Walk<>(root, first);
    }

    private static final class Walk<V> implements Iterator<Entry<Id, V>> {
        private final Branch[] path = new Branch[DIGITS];
        private final int[] positions = new int[DIGITS];
        private int depth;

        Walk(Branch root, @Nullable Id first) {
            path[0] = root;
            if (first != null) skipTo(first);
        }

        private void skipTo(Id first) {
            while (true) {
                Branch branch = path[depth];
                int bit = bitOf(first, depth);
                int position = branch.positionOf(bit);
                positions[depth] = position;
                if ((branch.digits & bit) == 0) return;
                if (branch.slots[position] instanceof Id id) {
                    if (id.compareTo(first) < 0) positions[depth] += 2;
                    return;
                }
                descend();
            }
        }

        private void descend() {
            Branch below = (Branch) requireNonNull(path[depth].slots[positions[depth] + 1]);
            positions[depth++] += 2;
            path[depth] = below;
            positions[depth] = 0;
        }

        @Override
        public boolean hasNext() {
            while (depth >= 0) {
                if (positions[depth] == path[depth].slots.length) depth--;
                else if (path[depth].slots[positions[depth]] == null) descend();
                else return true;
            }
            return false;
        }

        @Override
        @SuppressWarnings("unchecked")
        public Entry<Id, V> next() {
            if (!hasNext()) throw new NoSuchElementException();
            @Nullable Object[] slots = path[depth].slots;
            int position = positions[depth];
            positions[depth] += 2;
            return Map.entry((Id) requireNonNull(slots[position]), (V) requireNonNull(slots[position + 1]));
        }
    }
}
