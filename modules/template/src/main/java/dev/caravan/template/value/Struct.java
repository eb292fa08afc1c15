package dev.caravan.template.value;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link TemplateObject} put together from its parts. */
public final class Struct implements TemplateObject {
    private final Builder parts;

    private Struct(Builder parts) {
        this.parts = parts;
    }

    public static Builder builder(String typeName) {
        return new Builder(typeName);
    }

    @Override
    public List<String> fieldNames() {
        return List.copyOf(parts.fields.keySet());
    }

    @Override
    public @Nullable Object field(String name) {
        return parts.fields.get(name);
    }

    @Override
    public @Nullable TemplateFunction method(String name) {
        return parts.methods.get(name);
    }

    @Override
    public String typeName() {
        return parts.typeName;
    }

    @Override
    public @Nullable String text() {
        return parts.text;
    }

    @Override
    public @Nullable Object standsFor() {
        return parts.standsFor;
    }

    @Override
    public @Nullable Object whenAbsent() {
        return parts.whenAbsent;
    }

    /** Builds one struct, and must not be used after that. */
    public static final class Builder {
        private final String typeName;
        private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        private final Map<String, TemplateFunction> methods = new HashMap<>();
        private @Nullable String text;
        private @Nullable Object standsFor;
        private @Nullable Object whenAbsent;

        private Builder(String typeName) {
            this.typeName = typeName;
        }

        public Builder field(String name, @Nullable Object value) {
            fields.put(name, value);
            return this;
        }

        public Builder method(String name, TemplateFunction method) {
            methods.put(name, method);
            return this;
        }

        /** A method that takes no arguments. */
        public Builder getter(String name, Supplier<Object> value) {
            return method(name, TemplateFunction.of(0, _ -> value.get()));
        }

        /** Also gives it the method {@code String}. */
        public Builder printsAs(String text) {
            this.text = text;
            return getter("String", () -> text);
        }

        public Builder standsFor(Object value) {
            this.standsFor = value;
            return this;
        }

        public Builder whenAbsent(Object zero) {
            this.whenAbsent = zero;
            return this;
        }

        public Struct build() {
            return new Struct(this);
        }
    }
}
