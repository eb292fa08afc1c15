package dev.caravan.text;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.StringTokenizer;

/** Takes paths apart as text, since a {@link java.nio.file.Path} refuses what the locale cannot encode. */
public final class SlashPaths {
    private SlashPaths() {}

    /** The last part. */
    public static String base(String path) {
        if (path.isEmpty()) return ".";
        String trimmed = Characters.trimEnd(path, c -> c == '/');
        return trimmed.isEmpty() ? "/" : trimmed.substring(trimmed.lastIndexOf('/') + 1);
    }

    /** All before the last slash, cleaned. */
    public static String folder(String path) {
        return clean(path.substring(0, path.lastIndexOf('/') + 1));
    }

    /** The shortest spelling, with no {@code .}, and {@code ..} only at the start. */
    public static String clean(String path) {
        boolean rooted = path.startsWith("/");
        Deque<String> kept = new ArrayDeque<>();
        for (var parts = new StringTokenizer(path, "/"); parts.hasMoreTokens(); ) {
            String part = parts.nextToken();
            if (part.equals(".")) continue;
            if (part.equals("..") && !kept.isEmpty() && !kept.getLast().equals("..")) kept.removeLast();
            else if (!part.equals("..") || !rooted) kept.add(part);
        }
        String cleaned = (rooted ? "/" : "") + String.join("/", kept);
        return cleaned.isEmpty() ? "." : cleaned;
    }
}
