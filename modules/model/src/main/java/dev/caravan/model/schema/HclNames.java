package dev.caravan.model.schema;

import dev.caravan.model.codec.Component;
import dev.caravan.model.codec.RecordShape;
import dev.caravan.model.codec.ValueType;
import dev.caravan.model.codec.ValueType.Kind;
import org.jspecify.annotations.Nullable;

/** How components are spelled in HCL. */
public final class HclNames {
    private HclNames() {}

    /** The {@link Hcl} name; else, in snake case, the record's name for a repeated block, or the component's. */
    public static String of(Component component) {
        Hcl hcl = component.annotation(Hcl.class);
        if (hcl != null) {
            return hcl.value();
        }
        ValueType type = component.type();
        return snakeCase(isRepeatedBlock(type) ? type.element().javaType().getSimpleName() : component.name());
    }

    /** Whether this is a list or a map of records. */
    public static boolean isRepeatedBlock(ValueType type) {
        return type.isCollection() && type.element().kind() == Kind.RECORD;
    }

    /** The component that takes the block's label, if the block has one. */
    public static @Nullable Component labelOf(RecordShape shape) {
        for (Component component : shape.components()) {
            if (component.has(Label.class)) {
                return component;
            }
        }
        return null;
    }

    private static String snakeCase(String name) {
        StringBuilder snake = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            if (i > 0 && Character.isUpperCase(name.charAt(i))) {
                snake.append('_');
            }
            snake.append(Character.toLowerCase(name.charAt(i)));
        }
        return snake.toString();
    }
}
