package dev.caravan.cli.command;

import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One flag of a command and, once the command line is parsed, its value. */
public final class Option<T> {
    private final String name;
    private final String placeholder;
    private final String help;
    private final BiFunction<T, String, T> reader;
    private T value;
    private boolean given;

    /**
     * @param placeholder empty for a switch, which takes a value only after "="
     * @param reader from the value so far and the flag's text; throws {@link IllegalArgumentException} with the reason
     */
    Option(String name, String placeholder, String help, T initial, BiFunction<T, String, T> reader) {
        this.name = name;
        this.placeholder = placeholder;
        this.help = help;
        this.value = initial;
        this.reader = reader;
    }

    public T get() {
        return value;
    }

    public boolean isGiven() {
        return given;
    }

    public T orElse(T fallback) {
        return given ? value : fallback;
    }

    public @Nullable T orNull() {
        return given ? value : null;
    }

    /** Refuses a command line on which both flags are in effect. */
    public void excludes(Option<?> other) {
        if (inEffect() && other.inEffect()) {
            throw new UsageException("-" + name + " and -" + other.name + " cannot be used together");
        }
    }

    private boolean inEffect() {
        return given && !value.equals(false);
    }

    boolean isSwitch() {
        return placeholder.isEmpty();
    }

    void read(String text) {
        try {
            value = reader.apply(value, text);
            given = true;
        } catch (IllegalArgumentException e) {
            throw new UsageException("Invalid value \"" + text + "\" for -" + name + ": " + e.getMessage());
        }
    }

    String describe() {
        return "  -" + name + (isSwitch() ? "" : "=<" + placeholder + ">") + "\n" + Help.wrap(help, 4);
    }
}
