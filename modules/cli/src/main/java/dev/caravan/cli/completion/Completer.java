package dev.caravan.cli.completion;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Completes a command line, by the protocol of bash's {@code complete -C}, which Nomad's CLI speaks too. */
public final class Completer {
    /** The search route's context for each placeholder. */
    private static final Map<String, String> CONTEXTS = Map.of(
            "job",
            "jobs",
            "allocation",
            "allocs",
            "node",
            "nodes",
            "evaluation",
            "evals",
            "deployment",
            "deployment",
            "namespace",
            "namespaces",
            "pool",
            "node_pools",
            "quota",
            "quotas");
    /** Likewise for the flags that take an ID or a name. */
    private static final Map<String, String> FLAG_CONTEXTS = Map.of(
            "job",
            "jobs",
            "alloc",
            "allocs",
            "node",
            "nodes",
            "node-id",
            "nodes",
            "namespace",
            "namespaces",
            "node-pool",
            "node_pools");
    /** A shell puts a candidate on the line as it is, so one that it would read as more than a word is left out. */
    private static final Pattern PLAIN = Pattern.compile("[\\p{L}\\p{N}_./@+,:%=-]+");

    private final Terminal terminal;
    private final Function<Terminal, Program> commands;

    public Completer(Terminal terminal, Function<Terminal, Program> commands) {
        this.terminal = terminal;
        this.commands = commands;
    }

    /**
     * Whether a shell is asking, given that COMP_LINE is set. Bash passes the program's name, the word and the word before it; other shells pass
     * nothing. A command that another program's completion runs has inherited the variable, and is meant to run.
     */
    public static boolean isAsked(Terminal terminal, List<String> words) {
        String line = terminal.environment().getOrDefault("COMP_LINE", "");
        return words.isEmpty() || (words.size() == 3 && line.stripLeading().startsWith(words.getFirst()));
    }

    /** Prints a candidate on each line. With none, the shell offers files. */
    public int run() {
        String line = terminal.environment().getOrDefault("COMP_LINE", "");
        String point = terminal.environment().getOrDefault("COMP_POINT", "");
        if (point.matches("\\d{1,9}")) line = line.substring(0, Math.min(line.length(), Integer.parseInt(point)));
        List<String> words = List.of(line.stripLeading().replaceAll("['\"]", "").split("\\s+", -1));
        if (words.size() < 2) return 0;
        candidates(words.subList(1, words.size() - 1), words.getLast()).stream()
                .filter(candidate -> PLAIN.matcher(candidate).matches())
                .distinct()
                .sorted()
                .forEach(terminal::println);
        return 0;
    }

    private List<String> candidates(List<String> before, String word) {
        int depth = 0;
        HelpPage page = helpOf(List.of());
        while (page.isGroup() && depth < before.size()) page = helpOf(before.subList(0, ++depth));
        if (page.isGroup()) return beginning(word, page.subcommands().stream());

        Map<String, String> given = new TreeMap<>();
        Deque<String> rest = new ArrayDeque<>(before.subList(depth, before.size()));
        while (!rest.isEmpty() && rest.getFirst().matches("-.+")) {
            String[] flag = nameAndValue(rest.removeFirst());
            boolean takesNext =
                    flag.length == 1 && !page.flags().getOrDefault(flag[0], "").isEmpty();
            if (takesNext && rest.isEmpty()) return values(page, flag[0], word, given);
            given.put(flag[0], takesNext ? rest.removeFirst() : flag.length == 1 ? "true" : flag[1]);
        }
        if (rest.isEmpty() && word.startsWith("-")) return flags(page, word, given);
        return ids(contextOf(before.subList(0, depth), page.argument(rest.size()), given), word, given);
    }

    private static String contextOf(List<String> command, String placeholder, Map<String, String> given) {
        if (placeholder.equals("allocation") && given.containsKey("job")) return "jobs";
        if (placeholder.equals("id") && (command.equals(List.of("status")) || command.equals(List.of("ui"))))
            return "all";
        if (placeholder.startsWith("path") && command.getFirst().equals("var")) return "vars";
        return CONTEXTS.getOrDefault(placeholder, "");
    }

    private List<String> flags(HelpPage page, String word, Map<String, String> given) {
        String[] flag = nameAndValue(word);
        if (flag.length == 2) return values(page, flag[0], flag[1], given);
        String dashes = word.startsWith("--") ? "--" : "-";
        return beginning(word, page.flags().keySet().stream().map(name -> dashes + name));
    }

    /** Only the value is offered, also after "=", where bash begins a new word. */
    private List<String> values(HelpPage page, String flag, String word, Map<String, String> given) {
        String placeholder = page.flags().getOrDefault(flag, "");
        if (placeholder.contains("|")) return beginning(word, Stream.of(placeholder.split("\\|", -1)));
        if (placeholder.isEmpty() || placeholder.equals("file") || !page.flags().containsKey("address"))
            return List.of();
        return ids(FLAG_CONTEXTS.getOrDefault(flag, ""), word, given);
    }

    private List<String> ids(String context, String word, Map<String, String> given) {
        if (context.isEmpty()) return List.of();
        return beginning(
                word, IdSearch.find(writingTo(OutputStream.nullOutputStream()), given, context, word).stream());
    }

    private static String[] nameAndValue(String flag) {
        return flag.replaceFirst("^--?", "").split("=", 2);
    }

    private static List<String> beginning(String word, Stream<String> all) {
        return all.filter(candidate -> candidate.startsWith(word)).toList();
    }

    private HelpPage helpOf(List<String> command) {
        var output = new ByteArrayOutputStream();
        PrintStream standard = System.out;
        System.setOut(new PrintStream(output, true, UTF_8)); // where `agent` prints
        try {
            commands.apply(writingTo(output))
                    .run(
                            "caravan",
                            Stream.concat(command.stream(), Stream.of("-help")).toList());
        } finally {
            System.setOut(standard);
        }
        return HelpPage.parse(output.toString(UTF_8));
    }

    private Terminal writingTo(OutputStream out) {
        return new Terminal(
                InputStream.nullInputStream(),
                out,
                OutputStream.nullOutputStream(),
                terminal.environment(),
                Terminal.Attended.NONE);
    }
}
