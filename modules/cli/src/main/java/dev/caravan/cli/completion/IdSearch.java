package dev.caravan.cli.completion;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.ClusterBodies;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** Asks the agent for the IDs that begin with a prefix. It is a command so as to take the usual flags and variables. */
final class IdSearch extends ApiCommand {
    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final Set<String> FLAGS = Set.of(
            "address",
            "region",
            "namespace",
            "token",
            "ca-cert",
            "ca-path",
            "client-cert",
            "client-key",
            "tls-server-name",
            "tls-skip-verify");

    private final List<String> found = new CopyOnWriteArrayList<>();

    private IdSearch(Terminal terminal) {
        super(terminal, "<context> <prefix>", "");
    }

    /** Finds nothing if the agent refuses or is slow, since a shell must neither hang nor show errors. */
    static List<String> find(Terminal silent, Map<String, String> flags, String context, String prefix) {
        List<String> words = new ArrayList<>();
        flags.forEach((name, value) -> {
            if (FLAGS.contains(name)) words.add("-" + name + "=" + value);
        });
        words.addAll(List.of("--", context, prefix));
        var search = new IdSearch(silent);
        try {
            Thread.ofPlatform()
                    .daemon()
                    .uncaughtExceptionHandler((_, _) -> {})
                    .start(() -> search.run("", words))
                    .join(PATIENCE);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return List.copyOf(search.found);
    }

    @Override
    protected int execute(List<String> arguments) {
        String context = arguments.getFirst();
        ApiClient api = Set.of("allocs", "evals", "deployment").contains(context) ? Prefixes.anywhere(api()) : api();
        api.at("/v1/search")
                .put(new ClusterBodies.Search(arguments.getLast(), "", context))
                .as(ClusterBodies.PrefixMatches.class)
                .matches()
                .values()
                .forEach(found::addAll);
        return 0;
    }
}
