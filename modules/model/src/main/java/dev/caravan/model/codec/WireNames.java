package dev.caravan.model.codec;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The names that components, enum constants and the members of sealed interfaces have on the wire. */
public final class WireNames {
    private static final ClassValue<Vocabulary> VOCABULARIES = new ClassValue<>() {
        @Override
        protected Vocabulary computeValue(Class<?> type) {
            return new Vocabulary(type);
        }
    };

    private WireNames() {}

    /** A constant's name in lower case with dashes, unless it has a {@link Json} name. */
    public static String of(Enum<?> constant) {
        return vocabulary(constant.getDeclaringClass()).nameOf(constant);
    }

    /** The constant with this wire name. */
    public static <E> Optional<E> parse(Class<E> enumType, String name) {
        return Optional.ofNullable(enumType.cast(vocabulary(enumType).find(name)));
    }

    /** Like {@link #parse}, for a name that validation has let through. */
    public static <E> E require(Class<E> enumType, String name) {
        Object constant = vocabulary(enumType).find(name);
        if (constant == null) {
            throw new IllegalArgumentException("\"" + name + "\" is not one of: " + String.join(", ", all(enumType)));
        }
        return enumType.cast(constant);
    }

    /** The wire names of an enum's constants, in their order. */
    public static List<String> all(Class<?> enumType) {
        return vocabulary(enumType).names();
    }

    static Vocabulary vocabulary(Class<?> type) {
        return VOCABULARIES.get(type);
    }

    /** Capitalises each word, and the whole of those that Go's style treats as initials: jobId is JobID. */
    static String ofComponent(String component) {
        StringBuilder name = new StringBuilder();
        int start = 0;
        for (int end = 1; end <= component.length(); end++) {
            if (end == component.length() || Character.isUpperCase(component.charAt(end))) {
                name.append(capitalise(component.substring(start, end).toLowerCase(Locale.ROOT)));
                start = end;
            }
        }
        return name.toString();
    }

    private static String capitalise(String word) {
        return switch (word) {
            case "id", "mb", "ip", "http", "ttl", "url", "dns", "tls" -> word.toUpperCase(Locale.ROOT);
            case "ids" -> "IDs";
            default -> Character.toUpperCase(word.charAt(0)) + word.substring(1);
        };
    }
}
