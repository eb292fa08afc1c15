package dev.caravan.api.search;

import dev.caravan.model.view.ClusterBodies;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Collects the names that hold a text, whatever its case. Those that have it earliest come first, then the shortest. */
final class FuzzyMatches {
    /** How many matches of one context are weighed before the best are picked. */
    private static final int MAX_WEIGHED = 2000;

    private record Match(int position, ClusterBodies.FuzzyMatch match) {}

    private final String text;
    private final int limit;
    private final Map<String, List<Match>> byKind = new TreeMap<>();
    private final Map<String, Boolean> truncations = new TreeMap<>();
    private String context = "";
    private int weighed;

    FuzzyMatches(String text, int limit) {
        this.text = text.toLowerCase(Locale.ROOT);
        this.limit = limit;
    }

    void begin(String next) {
        context = next;
        weighed = 0;
        truncations.put(context, false);
    }

    boolean hasEnough() {
        return weighed >= MAX_WEIGHED;
    }

    /** @param kind the context or, within jobs, a part such as "groups" */
    void offer(String kind, String name, Object... scope) {
        int position = hasEnough() ? -1 : name.toLowerCase(Locale.ROOT).indexOf(text);
        if (position < 0) return;
        weighed++;
        List<Match> matches = byKind.computeIfAbsent(kind, _ -> new ArrayList<>());
        matches.add(new Match(
                position,
                new ClusterBodies.FuzzyMatch(
                        name, Arrays.stream(scope).map(Object::toString).toList())));
        if (matches.size() > limit) truncations.put(context, true);
    }

    ClusterBodies.FuzzyMatches result(long index) {
        Comparator<Match> bestFirst = Comparator.comparingInt(Match::position)
                .thenComparingInt(each -> each.match().id().length())
                .thenComparing(each -> each.match().id());
        Map<String, List<ClusterBodies.FuzzyMatch>> best = new TreeMap<>();
        byKind.forEach((kind, matches) -> best.put(
                kind,
                matches.stream()
                        .sorted(bestFirst)
                        .limit(limit)
                        .map(Match::match)
                        .toList()));
        return new ClusterBodies.FuzzyMatches(best, truncations, index);
    }
}
