package dev.caravan.model.codec;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.SerializedString;

/** One component of a record, or one of its {@link Computed} methods: its names, its type and its annotations. */
public final class Component {

    private final AnnotatedElement declaration;
    private final Method accessor;
    private final RecordAccess access;
    private final int index;
    private final ValueType type;
    private final String jsonName;
    private final List<String> aliases;
    /** The JSON name, encoded once. */
    final SerializedString wireName;

    final boolean inline;
    final boolean unixNanos;
    final boolean asText;
    final boolean omitEmpty;
    final boolean nullWhenEmpty;

    /** Nothing stands for it when it is left out. A job's numbers and durations are not so, since defaults follow later. */
    final boolean indispensable;

    Component(RecordComponent component, RecordAccess access, int index, boolean nullCollections) {
        this(component, component.getAccessor(), component.getAnnotatedType(), access, index, nullCollections);
    }

    Component(Method computed, RecordAccess access, int index, boolean nullCollections) {
        this(computed, computed, computed.getAnnotatedReturnType(), access, index, nullCollections);
    }

    private Component(
            AnnotatedElement declaration,
            Method accessor,
            AnnotatedType declared,
            RecordAccess access,
            int index,
            boolean nullCollections) {
        this.declaration = declaration;
        this.accessor = accessor;
        this.access = access;
        this.index = index;
        this.type = ValueType.of(declared);
        Json json = declaration.getAnnotation(Json.class);
        this.jsonName = json == null ? WireNames.ofComponent(accessor.getName()) : json.value();
        this.aliases = json == null ? List.of() : List.of(json.aliases());
        this.wireName = new SerializedString(jsonName);
        this.inline = has(Inline.class);
        this.unixNanos = has(UnixNanos.class);
        this.asText = has(AsText.class);
        this.omitEmpty = has(OmitEmpty.class);
        this.nullWhenEmpty = has(NullWhenEmpty.class) || (nullCollections && type.isCollection());
        this.indispensable = !type.nullable()
                && switch (type.kind()) {
                    case RECORD, SEALED, ID, ENUM, INSTANT -> true;
                    default -> false;
                };
    }

    /** The name in Java. */
    public String name() {
        return accessor.getName();
    }

    public String jsonName() {
        return jsonName;
    }

    public List<String> aliases() {
        return aliases;
    }

    /** The position among the record's components, which computed ones follow. */
    public int index() {
        return index;
    }

    boolean isComputed() {
        return declaration instanceof Method;
    }

    public ValueType type() {
        return type;
    }

    public boolean has(Class<? extends Annotation> annotation) {
        return declaration.isAnnotationPresent(annotation);
    }

    public <A extends Annotation> @Nullable A annotation(Class<A> annotation) {
        return declaration.getAnnotation(annotation);
    }

    public @Nullable Object get(Object record) {
        return access.get(record, index);
    }

    @Override
    public String toString() {
        return accessor.getDeclaringClass().getSimpleName() + "." + name();
    }
}
