package dev.caravan.model.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What reflection tells of a record class, found on first use and kept. Safe for any thread. */
public final class RecordShape {
    private static final ClassValue<RecordShape> SHAPES = new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
            return new RecordShape(type);
        }
    };

    private final Constructor<?> constructor;
    private volatile @Nullable List<Map.Entry<String, String>> vestiges;
    private final List<Component> components;
    private final Map<String, Component> componentsByName = new HashMap<>();
    private final List<JsonField> fields;
    private final boolean shared;
    private final Map<String, JsonField> fieldsByName = new HashMap<>();

    /** One slot for each component, followed by the slots of each inline record. */
    private final int slotCount;

    private RecordShape(Class<?> type) {
        if (!type.isRecord()) {
            throw new IllegalArgumentException(type + " is not a record");
        }
        boolean nullCollections = type.isAnnotationPresent(NullWhenEmpty.class)
                || type.getPackage().isAnnotationPresent(NullWhenEmpty.class);
        RecordComponent[] declared = type.getRecordComponents();
        Component[] all = new Component[declared.length];
        Class<?>[] parameters = new Class<?>[declared.length];
        for (int i = 0; i < declared.length; i++) {
            all[i] = new Component(declared[i], i, nullCollections);
            parameters[i] = declared[i].getType();
            for (String alias : all[i].aliases()) {
                componentsByName.putIfAbsent(alias, all[i]);
            }
            componentsByName.put(all[i].jsonName(), all[i]);
        }
        this.components = List.of(all);
        this.constructor = canonicalConstructor(type, parameters);
        List<JsonField> flattened = new ArrayList<>();
        this.slotCount = flatten(withComputed(type, nullCollections), flattened);
        this.shared = type.isAnnotationPresent(Shared.class);
        this.fields = List.copyOf(flattened);
        indexFields();
    }

    public static RecordShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    private static Constructor<?> canonicalConstructor(Class<?> type, Class<?>[] parameters) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(parameters);
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new LinkageError(type + " lacks its canonical constructor", e);
        }
    }

    private List<Component> withComputed(Class<?> type, boolean nullCollections) {
        Map<String, Component> computed = new TreeMap<>();
        for (Method method : type.getDeclaredMethods()) {
            if (method.getParameterCount() == 0 && method.isAnnotationPresent(Computed.class)) {
                computed.put(method.getName(), new Component(method, nullCollections));
            }
        }
        List<Component> members = new ArrayList<>(components);
        members.addAll(computed.values());
        return members;
    }

    private int flatten(List<Component> members, List<JsonField> into) {
        Set<String> taken = new HashSet<>();
        for (Component component : members) {
            if (!component.inline && !component.has(Internal.class)) {
                taken.add(component.jsonName());
            }
        }
        int slots = components.size();
        for (Component component : members) {
            if (component.inline) {
                RecordShape inner = of(component.type().javaType());
                for (JsonField field : inner.fields) {
                    if (taken.add(field.name())) {
                        into.add(new JsonField(component, field, slots));
                    }
                }
                slots += inner.slotCount;
            } else if (!component.has(Internal.class)) {
                into.add(new JsonField(component));
            }
        }
        return slots;
    }

    private void indexFields() {
        for (JsonField field : fields) {
            fieldsByName.put(field.name(), field);
            fieldsByName.putIfAbsent(field.name().toLowerCase(Locale.ROOT), field);
            for (String alias : field.component().aliases()) {
                fieldsByName.putIfAbsent(alias.toLowerCase(Locale.ROOT), field);
            }
        }
    }

    public List<Component> components() {
        return components;
    }

    /** The fields of the record's JSON object, in the order that they are written. */
    public List<JsonField> fields() {
        return fields;
    }

    /** Its {@link Vestigial} fields, each with its value as JSON. They are found late, since only writing needs them. */
    List<Map.Entry<String, String>> vestiges() {
        List<Map.Entry<String, String>> known = vestiges;
        if (known != null) return known;
        Map<String, String> found = new TreeMap<>();
        for (Component component : components) {
            if (component.inline)
                of(component.type().javaType())
                        .vestiges()
                        .forEach(inner -> found.put(inner.getKey(), inner.getValue()));
        }
        Vestigial own = constructor.getDeclaringClass().getAnnotation(Vestigial.class);
        if (own != null) {
            for (String name : own.numbers()) found.put(name, "0");
            for (String name : own.texts()) found.put(name, "\"\"");
            for (String name : own.flags()) found.put(name, "false");
            for (String name : own.nulls()) found.put(name, "null");
        }
        found.keySet().removeIf(fieldsByName::containsKey);
        known = List.copyOf(found.entrySet());
        vestiges = known;
        return known;
    }

    /** The field with this JSON name or alias, in any case. */
    public @Nullable JsonField field(String name) {
        JsonField exact = fieldsByName.get(name);
        return exact != null ? exact : fieldsByName.get(name.toLowerCase(Locale.ROOT));
    }

    @Nullable
    Component component(String jsonName) {
        return componentsByName.get(jsonName);
    }

    /** The values of a record's components, in a new array. */
    public @Nullable Object[] values(Object record) {
        @Nullable Object[] values = new @Nullable Object[components.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = components.get(i).get(record);
        }
        return values;
    }

    /** Builds a record from its components' values. A null is first replaced by {@link ValueType#absent}. */
    public Object create(@Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null) {
                values[i] = components.get(i).type().absent();
            }
        }
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException refusal ? refusal : new IllegalStateException(e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot call " + constructor, e);
        }
    }

    /** A record with every component left out. */
    public Object empty() {
        return create(new @Nullable Object[components.size()]);
    }

    boolean isShared() {
        return shared;
    }

    int slotCount() {
        return slotCount;
    }

    Object createFromSlots(@Nullable Object[] slots) {
        @Nullable Object[] values = Arrays.copyOf(slots, components.size());
        int next = components.size();
        for (Component component : components) {
            if (component.inline) {
                RecordShape inner = of(component.type().javaType());
                @Nullable Object[] innerSlots = Arrays.copyOfRange(slots, next, next + inner.slotCount);
                boolean unset = Arrays.equals(innerSlots, new Object[inner.slotCount]);
                values[component.index()] =
                        unset && component.type().nullable() ? null : inner.createFromSlots(innerSlots);
                next += inner.slotCount;
            }
        }
        return create(values);
    }
}
