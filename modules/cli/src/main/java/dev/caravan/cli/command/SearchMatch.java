package dev.caravan.cli.command;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Fields;
import dev.caravan.model.view.ClusterBodies;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The one kind of thing whose IDs begin with a prefix, and those IDs. */
public record SearchMatch(String context, List<String> ids) {
    /** A whole ID wins over longer ones, and a job's over any other. */
    public static SearchMatch only(ApiClient api, String prefix, Set<String> contexts) {
        Map<String, List<String>> matches = new TreeMap<>(api.at("/v1/search")
                .put(new ClusterBodies.Search(prefix, "", "all"))
                .as(ClusterBodies.PrefixMatches.class)
                .matches());
        matches.keySet().retainAll(contexts);
        matches.values().removeIf(List::isEmpty);
        if (matches.getOrDefault("jobs", List.of()).contains(prefix)) return new SearchMatch("jobs", List.of(prefix));
        if (matches.values().stream().anyMatch(ids -> ids.contains(prefix))) {
            matches.values().removeIf(ids -> !ids.contains(prefix));
        }
        if (matches.isEmpty()) throw new CommandException("Unable to locate any matches for \"" + prefix + "\"");
        if (matches.size() > 1) {
            throw new CommandException("Multiple matches found for \"" + prefix + "\"\n\n" + Fields.of(matches));
        }
        Map.Entry<String, List<String>> found = matches.entrySet().iterator().next();
        return new SearchMatch(found.getKey(), found.getValue());
    }
}
