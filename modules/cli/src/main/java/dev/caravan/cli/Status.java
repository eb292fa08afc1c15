package dev.caravan.cli;

import static java.util.Objects.requireNonNull;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.command.SearchMatch;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds out what kind of thing an ID names, and hands over to that kind's own command. */
final class Status extends ApiCommand {
    /** The contexts of the search route, and the commands that show what is found in them. */
    private static final Map<String, List<String>> COMMANDS = new TreeMap<>(Map.of(
            "jobs", List.of("job", "status"),
            "allocs", List.of("alloc", "status"),
            "nodes", List.of("node", "status"),
            "evals", List.of("eval", "status"),
            "deployment", List.of("deployment", "status"),
            "namespaces", List.of("namespace", "status"),
            "node_pools", List.of("node", "pool", "info")));

    private final List<String> words;

    private Status(Terminal terminal, List<String> words) {
        super(terminal, "[<id>]", """
                Shows the job, allocation, node, evaluation, deployment, namespace or node pool whose ID begins with
                the argument. With no argument, lists the jobs.""");
        this.words = words;
        Verbose.declare(options);
        uiFlag();
    }

    static Program program(Terminal terminal) {
        return (name, words) -> new Status(terminal, words).run(name, words);
    }

    @Override
    protected int execute(List<String> arguments) {
        String context = arguments.isEmpty()
                ? "jobs"
                : SearchMatch.only(api(), arguments.getFirst(), COMMANDS.keySet())
                        .context();
        List<String> line = new ArrayList<>(requireNonNull(COMMANDS.get(context)));
        boolean terse = context.equals("namespaces") || context.equals("node_pools");
        for (String word : words) {
            if (!terse || !word.matches("--?(ui|verbose)(=.*)?")) line.add(word);
        }
        return Commands.all(terminal).run("caravan", line);
    }
}
