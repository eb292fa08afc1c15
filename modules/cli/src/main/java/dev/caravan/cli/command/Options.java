package dev.caravan.cli.command;

import dev.caravan.hcl.source.Spelling;
import dev.caravan.model.Durations;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The flags of a command. One declaration serves both the parser and the help. */
public final class Options {
    private final Map<String, Option<?>> declared = new TreeMap<>();
    private final List<Runnable> checks = new ArrayList<>();

    public Option<Boolean> flag(String name, String help) {
        return flag(name, false, help);
    }

    public Option<Boolean> flag(String name, boolean initial, String help) {
        return declare(name, "", help, initial, (_, text) -> parseBoolean(text));
    }

    /** True or false, which may also follow after a space. */
    public Option<Boolean> setting(String name, String help) {
        return declare(name, "true|false", help, false, (_, text) -> parseBoolean(text));
    }

    public Option<String> text(String name, String placeholder, String help) {
        return declare(name, placeholder, help, "", (_, text) -> text);
    }

    /** One of some words; the first unless it is given. */
    public Option<String> choice(String name, List<String> words, String help) {
        return declare(name, String.join("|", words), help, words.getFirst(), (_, text) -> {
            if (!words.contains(text))
                throw new IllegalArgumentException("expected one of " + String.join(", ", words));
            return text;
        });
    }

    /** Zero or more; zero unless it is given. */
    public Option<Long> number(String name, String placeholder, String help) {
        return declare(name, placeholder, help, 0L, (_, text) -> parseNumber(text, Long.MAX_VALUE));
    }

    public Option<Integer> smallNumber(String name, String placeholder, String help) {
        return declare(name, placeholder, help, 0, (_, text) -> (int) parseNumber(text, Integer.MAX_VALUE));
    }

    public Option<Duration> duration(String name, Duration initial, String help) {
        return declare(name, "duration", help, initial, (_, text) -> Durations.parse(text));
    }

    public Option<List<String>> repeated(String name, String placeholder, String help) {
        return declare(
                name,
                placeholder,
                help + " May be repeated.",
                List.of(),
                (earlier, text) ->
                        Stream.concat(earlier.stream(), Stream.of(text)).toList());
    }

    public Option<Map<String, String>> pairs(String name, String help) {
        return declare(name, "key=value", help + " May be repeated.", Map.of(), (earlier, text) -> {
            int sign = text.indexOf('=');
            if (sign < 1) throw new IllegalArgumentException("expected key=value");
            Map<String, String> all = new TreeMap<>(earlier);
            all.put(text.substring(0, sign), text.substring(sign + 1));
            return all;
        });
    }

    /** Has a command line with both flags refused before the command does anything. */
    public void exclusive(Option<?> one, Option<?> other) {
        checks.add(() -> one.excludes(other));
    }

    private <T> Option<T> declare(
            String name, String placeholder, String help, T initial, BiFunction<T, String, T> reader) {
        Option<T> option = new Option<>(name, placeholder, help, initial, reader);
        declared.put(name, option);
        return option;
    }

    private static boolean parseBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "1" -> true;
            case "false", "f", "0" -> false;
            default -> throw new IllegalArgumentException("expected true or false");
        };
    }

    private static long parseNumber(String text, long highest) {
        try {
            long number = Long.parseLong(text);
            if (number < 0 || number > highest) throw new IllegalArgumentException("expected 0 to " + highest);
            return number;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("expected a whole number", e);
        }
    }

    /**
     * Reads flags up to the first word that is none, as Go programs do.
     *
     * @return the remaining words; empty if the user asked for help
     */
    static Optional<List<String>> parse(List<String> words, Options own, Options general) {
        Map<String, Option<?>> known = new TreeMap<>(general.declared);
        known.putAll(own.declared);
        Deque<String> rest = new ArrayDeque<>(words);
        while (!rest.isEmpty()
                && rest.getFirst().startsWith("-")
                && !rest.getFirst().equals("-")) {
            String word = rest.removeFirst();
            if (word.equals("--")) break;
            if (Help.isAskedBy(word)) return Optional.empty();
            read(word.substring(word.startsWith("--") ? 2 : 1), rest, known);
        }
        own.checks.forEach(Runnable::run);
        return Optional.of(List.copyOf(rest));
    }

    private static void read(String flag, Deque<String> rest, Map<String, Option<?>> known) {
        int sign = flag.indexOf('=');
        String name = sign < 0 ? flag : flag.substring(0, sign);
        Option<?> option = known.get(name);
        if (option == null) {
            List<String> names =
                    known.keySet().stream().map(other -> "-" + other).toList();
            throw new UsageException(
                    "flag provided but not defined: -" + name + "." + Spelling.didYouMean("-" + name, names));
        }
        if (sign >= 0) {
            option.read(flag.substring(sign + 1));
        } else if (option.isSwitch()) {
            option.read("true");
        } else if (rest.isEmpty()) {
            throw new UsageException("flag needs an argument: -" + name);
        } else {
            option.read(rest.removeFirst());
        }
    }

    String describe(String title) {
        if (declared.isEmpty()) return "";
        return declared.values().stream()
                .map(Option::describe)
                .collect(Collectors.joining("\n\n", "\n\n" + title + ":\n\n", ""));
    }
}
