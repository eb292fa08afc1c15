package dev.caravan.cli.command;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.output.CommandException;
import dev.caravan.model.Id;
import dev.caravan.model.namespace.Namespace;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Finds the one thing that the beginning of an ID or a name stands for. */
public final class Prefixes {
    private Prefixes() {}

    /**
     * @param noun such as "allocation"
     * @param list the route that lists them
     * @param table shows the candidates if there are several
     */
    public static <T> Id resolve(
            String noun,
            String prefix,
            Call list,
            Class<T> type,
            Function<T, Id> idOf,
            Function<List<T>, Object> table) {
        String digits = prefix.toLowerCase(Locale.ROOT).replace("-", "");
        if (digits.length() < 2) throw new CommandException("Identifier must contain at least two characters.");
        List<T> matches = Id.prefixRange(digits)
                .map(range -> list.with("prefix", wholeBytes(prefix, digits)).list(type).stream()
                        .filter(found -> range.contains(idOf.apply(found)))
                        .toList())
                .orElse(List.of());
        return idOf.apply(only(noun, prefix, matches, table));
    }

    /** The API takes an even number of digits. */
    private static String wholeBytes(String prefix, String digits) {
        String trimmed = prefix.toLowerCase(Locale.ROOT);
        while (trimmed.endsWith("-")) trimmed = trimmed.substring(0, trimmed.length() - 1);
        return digits.length() % 2 == 0 ? trimmed : trimmed.substring(0, trimmed.length() - 1);
    }

    /** A whole name wins over the longer ones that begin with it. */
    public static <T> T byName(
            String noun, String prefix, List<T> matches, Function<T, String> nameOf, Function<List<T>, Object> table) {
        List<T> exact = matches.stream()
                .filter(match -> nameOf.apply(match).equals(prefix))
                .toList();
        return only(noun, prefix, exact.isEmpty() ? matches : exact, table);
    }

    /** IDs are unique across namespaces, so all are searched unless the user named one. */
    public static ApiClient anywhere(ApiClient api) {
        return api.namespace().isEmpty() ? api.inNamespace(Namespace.ALL) : api;
    }

    private static <T> T only(String noun, String prefix, List<T> matches, Function<List<T>, Object> table) {
        if (matches.isEmpty()) {
            throw new CommandException("No " + noun + "(s) with prefix or ID \"" + prefix + "\" found");
        }
        if (matches.size() > 1) {
            String plural = noun.endsWith("y") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
            throw new CommandException(
                    "Prefix \"" + prefix + "\" matched multiple " + plural + "\n\n" + table.apply(matches));
        }
        return matches.getFirst();
    }
}
