package dev.caravan.model.validation;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The errors and warnings found in one job, in the order that they were found. For one thread. */
public final class Problems {
    private final Set<Problem> errors = new LinkedHashSet<>();
    private final Set<Problem> warnings = new LinkedHashSet<>();

    public void error(String path, String message) {
        errors.add(new Problem(path, message));
    }

    public void warn(String path, String message) {
        warnings.add(new Problem(path, message));
    }

    public List<Problem> errors() {
        return List.copyOf(errors);
    }

    public List<Problem> warnings() {
        return List.copyOf(warnings);
    }

    public boolean hasErrors() {
        return !errors.isEmpty();
    }

    /** All errors in the layout of Nomad's API, or nothing. */
    public String errorText() {
        String heading = errors.size() == 1 ? "1 error occurred:" : errors.size() + " errors occurred:";
        return errors.isEmpty() ? "" : heading + bullets(errors, "\n\t* ") + "\n\n";
    }

    /** All warnings in the layout of Nomad's API, or nothing. */
    public String warningText() {
        String heading = warnings.size() == 1 ? "1 warning:\n" : warnings.size() + " warnings:\n";
        return warnings.isEmpty() ? "" : heading + bullets(warnings, "\n* ");
    }

    private static String bullets(Set<Problem> problems, String bullet) {
        return problems.stream().map(problem -> bullet + problem.message()).collect(Collectors.joining());
    }
}
