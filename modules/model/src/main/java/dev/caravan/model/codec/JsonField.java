package dev.caravan.model.codec;

import org.jspecify.annotations.Nullable;

/** A field of a record's JSON object: one of its components, or one of a record that is {@link Inline} in it. */
public final class JsonField {
    private final @Nullable Component holder;
    private final @Nullable JsonField inner;
    private final Component component;
    private final int slot;

    JsonField(Component component) {
        this.holder = null;
        this.inner = null;
        this.component = component;
        this.slot = component.index();
    }

    JsonField(Component holder, JsonField inner, int firstSlot) {
        this.holder = holder;
        this.inner = inner;
        this.component = inner.component;
        this.slot = firstSlot + inner.slot;
    }

    public String name() {
        return component.jsonName();
    }

    public ValueType type() {
        return component.type();
    }

    /** Whether this is an instant that JSON shows as a number. */
    public boolean isUnixNanos() {
        return component.unixNanos;
    }

    /** The field's value in a record of the shape that listed it. */
    public @Nullable Object get(Object record) {
        if (holder == null || inner == null) {
            return component.get(record);
        }
        Object held = holder.get(record);
        return held == null ? type().absent() : inner.get(held);
    }

    Component component() {
        return component;
    }

    /** Where the decoder keeps the value until the record is built. */
    int slot() {
        return slot;
    }
}
