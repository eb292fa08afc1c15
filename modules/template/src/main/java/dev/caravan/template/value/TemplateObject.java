package dev.caravan.template.value;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value like a Go struct: ordered fields, methods, and perhaps a string form. Asking for anything else is an error. */
public interface TemplateObject {
    List<String> fieldNames();

    /** Called only with one of {@link #fieldNames}. */
    @Nullable
    Object field(String name);

    default @Nullable TemplateFunction method(String name) {
        return null;
    }

    default String typeName() {
        return "struct";
    }

    /** How it prints, if not as its fields in braces. */
    default @Nullable String text() {
        return null;
    }

    /** The map, list, string or number that it is for loops, indexes, functions and JSON, if it is one with methods. */
    default @Nullable Object standsFor() {
        return null;
    }

    /** If it stands for a map, the zero value of that map's entries. */
    default @Nullable Object whenAbsent() {
        return null;
    }
}
