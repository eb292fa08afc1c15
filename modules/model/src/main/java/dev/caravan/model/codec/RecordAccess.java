package dev.caravan.model.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and builds the records of one class: by reflection at first, and by {@link Accessors} once they are worth making. */
final class RecordAccess {
    private static final int REFLECTIVE_CALLS = 500;

    private final Constructor<?> constructor;
    private final List<Method> members;
    // Threads may race on these two, which at worst generates the class twice.
    private @Nullable Accessors generated;
    private int calls;

    RecordAccess(Constructor<?> constructor, List<Method> members) {
        this.constructor = constructor;
        this.members = List.copyOf(members);
        constructor.setAccessible(true);
        for (Method member : members) member.setAccessible(true);
    }

    @Nullable
    Object get(Object record, int member) {
        Accessors quick = generated;
        return quick != null ? quick.get(record, member) : getReflectively(record, member);
    }

    Object create(@Nullable Object[] values) {
        Accessors quick = generated;
        return quick != null ? quick.create(values) : createReflectively(values);
    }

    private @Nullable Object getReflectively(Object record, int member) {
        count(1);
        try {
            return members.get(member).invoke(record);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    private Object createReflectively(@Nullable Object[] values) {
        count(1 + values.length / 4);
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    private void count(int weight) {
        calls += weight;
        if (calls < REFLECTIVE_CALLS) return;
        calls = Integer.MIN_VALUE;
        generated = Accessors.generate(constructor, members);
    }

    /** What a direct call would have thrown. */
    private static RuntimeException failure(ReflectiveOperationException e) {
        Throwable thrown = e instanceof InvocationTargetException ? e.getCause() : e;
        if (thrown instanceof Error error) throw error;
        return thrown instanceof RuntimeException refusal ? refusal : new IllegalStateException(e);
    }
}
