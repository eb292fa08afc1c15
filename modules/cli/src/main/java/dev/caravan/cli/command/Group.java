package dev.caravan.cli.command;

import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.hcl.source.Spelling;
import java.util.List;
import java.util.stream.Collectors;

/** A table of commands, of which the next word picks one. */
public final class Group implements Program {
    private static final int NO_SUCH_COMMAND = 127;

    private final Terminal terminal;
    private final List<Entry> entries;

    public Group(Terminal terminal, Entry... entries) {
        this.terminal = terminal;
        this.entries = List.of(entries);
    }

    @Override
    public int run(String name, List<String> words) {
        if (words.isEmpty()) {
            terminal.note(help(name));
            return 1;
        }
        String first = words.getFirst();
        if (Help.isAskedBy(first)) {
            terminal.println(help(name));
            return 0;
        }
        for (Entry entry : entries) {
            if (entry.name().equals(first)) {
                return entry.program().apply(terminal).run(name + " " + first, words.subList(1, words.size()));
            }
        }
        String advice = first.startsWith("-")
                ? " Flags go after the command."
                : Spelling.didYouMean(first, entries.stream().map(Entry::name).toList());
        terminal.error("\"" + name + "\" has no command \"" + first + "\"." + advice);
        terminal.note("For a list, run '" + name + " -help'");
        // As in Nomad, only a first word that is unknown gets the status of a missing program.
        return name.contains(" ") ? 1 : NO_SUCH_COMMAND;
    }

    private String help(String name) {
        List<Entry> listed = entries.stream().filter(Entry::isListed).toList();
        int width =
                listed.stream().mapToInt(entry -> entry.name().length()).max().orElse(0);
        return "Usage: " + name + " <command> [options] [arguments]\n\nSubcommands:\n"
                + listed.stream()
                        .map(entry -> "    " + Text.pad(entry.name(), width + 4) + entry.summary())
                        .collect(Collectors.joining("\n"))
                + "\n\nFor the options of one, run '" + name + " <command> -help'";
    }
}
