package dev.caravan.cli.migrate;

import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.output.Style;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.CodecException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes the steps of a copy, and tells of each. Every step first looks at what Caravan has, so a copy needs no record
 * of an earlier one to go on from it.
 */
final class Copier {
    private enum Outcome {
        COPIED,
        REPLACED,
        UNCHANGED,
        KEPT,
        FAILED
    }

    private final Terminal terminal;
    private final boolean dryRun;
    private final boolean overwrite;
    private final Map<Outcome, Integer> counts = new EnumMap<>(Outcome.class);

    Copier(Terminal terminal, boolean dryRun, boolean overwrite) {
        this.terminal = terminal;
        this.dryRun = dryRun;
        this.overwrite = overwrite;
    }

    /** @param step empty for what has gone from Nomad since it was listed */
    <T> void each(String title, List<T> rows, Function<T, String> name, Function<T, Optional<Step>> step) {
        if (rows.isEmpty()) return;
        terminal.println(terminal.paint(Style.BOLD, "==> " + title));
        for (int i = 0; i < rows.size(); i++) {
            String label = "    [" + (i + 1) + "/" + rows.size() + "] " + name.apply(rows.get(i)) + ": ";
            try {
                step.apply(rows.get(i))
                        .ifPresentOrElse(
                                found -> take(label, found), () -> terminal.println(label + "gone from Nomad"));
            } catch (ApiException e) {
                fail(label, e.body().isBlank() ? e.getMessage() : e.body());
            } catch (CodecException e) {
                fail(label, "Caravan cannot read it: " + e.getMessage());
            }
        }
    }

    void each(String title, List<String> names, Function<String, Optional<Step>> step) {
        each(title, names, name -> name, step);
    }

    private void take(String label, Step step) {
        Outcome outcome = switch (step.standing()) {
            case ABSENT -> Outcome.COPIED;
            case SAME -> Outcome.UNCHANGED;
            case REPLACEABLE -> Outcome.REPLACED;
            case DIFFERENT -> overwrite ? Outcome.REPLACED : Outcome.KEPT;
        };
        if (!dryRun && (outcome == Outcome.COPIED || outcome == Outcome.REPLACED))
            step.write().run();
        counts.merge(outcome, 1, Integer::sum);
        terminal.println(label
                + (outcome == Outcome.KEPT
                        ? terminal.paint(
                                Style.YELLOW, "kept, though Caravan's differs from Nomad's; -overwrite replaces it")
                        : wordFor(outcome)));
        step.notes().forEach(note -> terminal.println("        " + note));
    }

    void fail(String label, String reason) {
        counts.merge(Outcome.FAILED, 1, Integer::sum);
        terminal.println(
                label + terminal.paint(Style.RED, "failed: " + reason.strip().replaceAll("\\s+", " ")));
    }

    private String wordFor(Outcome outcome) {
        boolean writes = outcome == Outcome.COPIED || outcome == Outcome.REPLACED;
        return (dryRun && writes ? "would be " : "") + outcome.name().toLowerCase(Locale.ROOT);
    }

    /** Sums up, and gives the exit status. */
    int finish() {
        terminal.println("\n" + (dryRun ? "Dry run: " : "Done: ")
                + Stream.of(Outcome.values())
                        .map(outcome -> counts.getOrDefault(outcome, 0) + " " + wordFor(outcome))
                        .collect(Collectors.joining(", "))
                + ".");
        return counts.containsKey(Outcome.FAILED) ? MigrateCommands.INCOMPLETE : 0;
    }
}
