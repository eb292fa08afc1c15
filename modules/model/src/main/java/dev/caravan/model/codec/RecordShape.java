package dev.caravan.model.codec;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.SerializedString;

/** What reflection tells of a record class, found on first use and kept. Safe for any thread. */
public final class RecordShape {
    private static final ClassValue<RecordShape> SHAPES = new ClassValue<>() {
        @Override
        protected RecordShape computeValue(Class<?> type) {
            return new RecordShape(type);
        }
    };

    private final Class<?> type;
    private final RecordAccess access;
    private volatile @Nullable List<Map.Entry<SerializedString, SerializedString>> vestiges;
    private final List<Component> components;
    private final Map<String, Component> componentsByName = new HashMap<>();
    private final List<JsonField> fields;
    private final boolean shared;
    private final boolean widelyShared;
    private final Map<String, JsonField> fieldsByName = new HashMap<>();

    /** One slot for each component, followed by the slots of each inline record. */
    private final int slotCount;

    private RecordShape(Class<?> type) {
        if (!type.isRecord()) {
            throw new IllegalArgumentException(type + " is not a record");
        }
        boolean nullCollections = type.isAnnotationPresent(NullWhenEmpty.class)
                || type.getPackage().isAnnotationPresent(NullWhenEmpty.class);
        this.type = type;
        RecordComponent[] declared = type.getRecordComponents();
        List<Method> accessors = new ArrayList<>();
        for (RecordComponent component : declared) accessors.add(component.getAccessor());
        accessors.addAll(computedMethods(type));
        this.access = new RecordAccess(canonicalConstructor(type, declared), accessors);
        Component[] all = new Component[declared.length];
        for (int i = 0; i < declared.length; i++) {
            all[i] = new Component(declared[i], access, i, nullCollections);
            for (String alias : all[i].aliases()) {
                componentsByName.putIfAbsent(alias, all[i]);
            }
            componentsByName.put(all[i].jsonName(), all[i]);
        }
        this.components = List.of(all);
        List<Component> members = new ArrayList<>(components);
        for (int i = declared.length; i < accessors.size(); i++) {
            members.add(new Component(accessors.get(i), access, i, nullCollections));
        }
        List<JsonField> flattened = new ArrayList<>();
        this.slotCount = flatten(members, flattened);
        Shared sharing = type.getAnnotation(Shared.class);
        this.shared = sharing != null;
        this.widelyShared = sharing != null && sharing.widely();
        this.fields = List.copyOf(flattened);
        indexFields();
    }

    public static RecordShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    private static Constructor<?> canonicalConstructor(Class<?> type, RecordComponent[] components) {
        Class<?>[] parameters = new Class<?>[components.length];
        for (int i = 0; i < parameters.length; i++) parameters[i] = components[i].getType();
        try {
            return type.getDeclaredConstructor(parameters);
        } catch (NoSuchMethodException e) {
            throw new LinkageError(type + " lacks its canonical constructor", e);
        }
    }

    private static Collection<Method> computedMethods(Class<?> type) {
        Map<String, Method> computed = new TreeMap<>();
        for (Method method : type.getDeclaredMethods()) {
            if (method.getParameterCount() == 0 && method.isAnnotationPresent(Computed.class)) {
                computed.put(method.getName(), method);
            }
        }
        return computed.values();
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
    List<Map.Entry<SerializedString, SerializedString>> vestiges() {
        List<Map.Entry<SerializedString, SerializedString>> known = vestiges;
        if (known != null) return known;
        Map<String, String> found = new TreeMap<>();
        for (Component component : components) {
            if (component.inline)
                of(component.type().javaType())
                        .vestiges()
                        .forEach(inner -> found.put(
                                inner.getKey().getValue(), inner.getValue().getValue()));
        }
        Vestigial own = type.getAnnotation(Vestigial.class);
        if (own != null) {
            for (String name : own.numbers()) found.put(name, "0");
            for (String name : own.texts()) found.put(name, "\"\"");
            for (String name : own.flags()) found.put(name, "false");
            for (String name : own.nulls()) found.put(name, "null");
        }
        found.keySet().removeIf(fieldsByName::containsKey);
        known = found.entrySet().stream()
                .map(each -> Map.entry(new SerializedString(each.getKey()), new SerializedString(each.getValue())))
                .toList();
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
        return access.create(values);
    }

    /** A record with every component left out. */
    public Object empty() {
        return create(new @Nullable Object[components.size()]);
    }

    boolean isShared() {
        return shared;
    }

    boolean isWidelyShared() {
        return widelyShared;
    }

    Class<?> type() {
        return type;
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
