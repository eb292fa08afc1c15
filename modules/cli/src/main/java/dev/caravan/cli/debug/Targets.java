package dev.caravan.cli.debug;

import dev.caravan.cli.output.CommandException;
import dev.caravan.model.node.Node;
import dev.caravan.model.view.NodeStub;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The agents that a capture looks into.
 *
 * @param knownServers this and {@code knownNodes} count those that could have been chosen
 */
record Targets(List<String> servers, int knownServers, List<String> nodes, int knownNodes) {
    private static final String ALL = "all";

    /** Where an agent's files go, and how a request names it. */
    record Agent(String folder, String parameter, String id) {}

    List<Agent> agents() {
        return Stream.concat(
                        servers.stream().map(name -> new Agent("server/" + Bundle.segment(name), "server_id", name)),
                        nodes.stream().map(id -> new Agent("client/" + Bundle.segment(id), "node_id", id)))
                .toList();
    }

    /** @param wanted beginnings of names, "leader" or "all", with commas between them */
    static List<String> servers(List<String> known, String wanted) {
        return choose(known, wanted, "server", word -> word.equals("leader"));
    }

    /** @param limit zero for none */
    static List<String> nodes(List<NodeStub> known, String wanted, String nodeClass, long limit) {
        List<String> ids = known.stream()
                .filter(node -> nodeClass.isEmpty() || node.nodeClass().equals(nodeClass))
                // With a limit, those that can answer come first.
                .sorted(Comparator.comparing(node -> node.status() != Node.Status.READY))
                .map(node -> node.id().toString())
                .toList();
        return choose(ids, wanted, nodeClass.isEmpty() ? "node" : "node of class \"" + nodeClass + "\"", _ -> false)
                .stream()
                .limit(limit == 0 ? Long.MAX_VALUE : limit)
                .toList();
    }

    private static List<String> choose(List<String> known, String wanted, String noun, Predicate<String> isKeyword) {
        Set<String> chosen = new LinkedHashSet<>();
        for (String part : wanted.split(",", -1)) {
            String word = part.strip();
            if (word.isEmpty()) continue;
            List<String> matches = isKeyword.test(word)
                    ? List.of(word)
                    : known.stream()
                            .filter(name -> word.equals(ALL) || name.startsWith(word))
                            .toList();
            if (matches.isEmpty() && !word.equals(ALL))
                throw new CommandException("No " + noun + " begins with \"" + word + "\"");
            chosen.addAll(matches);
        }
        return List.copyOf(chosen);
    }
}
