package dev.caravan.model;

import java.util.List;

/** Patterns in which {@code *} stands for any text, as in datacenters and node pools. */
public final class Glob {
    private Glob() {}

    public static boolean matchesAny(List<String> patterns, String text) {
        return patterns.stream().anyMatch(pattern -> matches(pattern, text));
    }

    public static boolean matches(String pattern, String text) {
        if (pattern.indexOf('*') < 0) return pattern.equals(text);
        String[] parts = pattern.split("\\*", -1);
        if (!text.startsWith(parts[0])) return false;
        int position = parts[0].length();
        for (int i = 1; i < parts.length - 1; i++) {
            position = text.indexOf(parts[i], position);
            if (position < 0) return false;
            position += parts[i].length();
        }
        return text.substring(position).endsWith(parts[parts.length - 1]);
    }
}
