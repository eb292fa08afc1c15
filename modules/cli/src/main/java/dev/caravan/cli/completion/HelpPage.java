package dev.caravan.cli.completion;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * What a command's help declares. Completion reads it there, so that it offers just what the help shows.
 *
 * @param flags from each name, without its dash, to its placeholder, which is empty for a switch
 * @param arguments their placeholders, with any dots
 */
record HelpPage(List<String> subcommands, Map<String, String> flags, List<String> arguments) {
    private static final Pattern SUBCOMMAND = Pattern.compile("(?m)^ {4}(\\S+) {4,}\\S");
    private static final Pattern FLAG = Pattern.compile("(?m)^ {2}-([\\w-]+)(?:=<([^>]*)>)?$");
    private static final Pattern ARGUMENT = Pattern.compile("<([^>]*)>(\\.\\.\\.)?");

    static HelpPage parse(String help) {
        if (help.contains("\nSubcommands:\n")) {
            return new HelpPage(
                    SUBCOMMAND.matcher(help).results().map(row -> row.group(1)).toList(), Map.of(), List.of());
        }
        Map<String, String> flags = new TreeMap<>();
        FLAG.matcher(help).results().forEach(flag -> flags.put(flag.group(1), requireNonNullElse(flag.group(2), "")));
        String usage = help.lines().findFirst().orElse("");
        return new HelpPage(
                List.of(),
                flags,
                ARGUMENT.matcher(usage)
                        .results()
                        .map(found -> found.group(1) + requireNonNullElse(found.group(2), ""))
                        .toList());
    }

    boolean isGroup() {
        return !subcommands.isEmpty();
    }

    /** The placeholder of the argument at a position, or nothing. */
    String argument(int position) {
        if (position < arguments.size()) return arguments.get(position).replace("...", "");
        return !arguments.isEmpty() && arguments.getLast().endsWith("...")
                ? arguments.getLast().replace("...", "")
                : "";
    }
}
