package dev.caravan.state.command;

import dev.caravan.state.Refusal;
import java.util.regex.Pattern;

/** The limits on the names and descriptions that operators give to things. */
final class Naming {
    private Naming() {}

    static void check(String kind, String name, Pattern rule, String description) {
        if (!rule.matcher(name).matches()) {
            throw Refusal.invalid("invalid name \"%s\" for a %s: it must match ^%s$".formatted(name, kind, rule));
        }
        if (description.length() > 256) throw Refusal.invalid("a " + kind + "'s description is longer than 256");
    }
}
