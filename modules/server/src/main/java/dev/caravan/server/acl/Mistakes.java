package dev.caravan.server.acl;

import dev.caravan.state.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** All that is wrong with one thing that a request brings, so that its sender hears of it at once. */
public final class Mistakes {
    private static final Pattern NAME = Pattern.compile("[a-zA-Z0-9-]{1,128}");
    private static final int LONGEST_TEXT = 256;

    private final String what;
    private final List<String> found = new ArrayList<>();

    /** @param what such as "policy" */
    public Mistakes(String what) {
        this.what = what;
    }

    public static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    public void add(String mistake) {
        found.add(mistake);
    }

    public void addIf(boolean wrong, String mistake) {
        if (wrong) add(mistake);
    }

    public void checkName(String name) {
        addIf(!isName(name), "invalid name '%s': it must match ^%s$".formatted(name, NAME));
    }

    public void checkLength(String field, String text) {
        addIf(text.length() > LONGEST_TEXT, field + " longer than " + LONGEST_TEXT);
    }

    public void checkGiven(String field, String text) {
        addIf(text.isEmpty(), "missing " + field);
    }

    public void refuseIfAny() {
        if (!found.isEmpty()) throw Refusal.invalid("invalid " + what + ": " + String.join("; ", found));
    }
}
