package dev.caravan.hcl.source;

import java.util.Locale;
import java.util.Optional;

/** Finds the word that the user probably meant. */
public final class Spelling {
    private static final int MAX_LENGTH = 100;

    private Spelling() {}

    public static Optional<String> closest(String word, Iterable<String> candidates) {
        if (word.length() > MAX_LENGTH) return Optional.empty();
        String best = null;
        int toBeat = Math.clamp(word.length() / 3, 1, 3) + 1;
        for (String candidate : candidates) {
            if (Math.abs(candidate.length() - word.length()) >= toBeat) continue;
            int distance = distance(word.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            if (distance < toBeat && distance < word.length()) {
                best = candidate;
                toBeat = distance;
            }
        }
        return Optional.ofNullable(best);
    }

    /** A sentence to append to a message, with its leading space; empty if nothing is close. */
    public static String didYouMean(String word, Iterable<String> candidates) {
        return closest(word, candidates)
                .map(meant -> " Did you mean \"" + meant + "\"?")
                .orElse("");
    }

    /** The edit distance, in which swapping two neighbours is one edit. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
