package dev.caravan.hcl.source;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Collects mistakes, so that the user is shown all of them at once. The same one is kept only once. */
public final class Diagnostics {
    private static final int MAX_KEPT = 100;

    private final Set<Diagnostic> found = new LinkedHashSet<>();

    public void error(Range range, String message) {
        add(new Diagnostic(range, message));
    }

    public void add(Diagnostic diagnostic) {
        if (found.size() < MAX_KEPT) found.add(diagnostic);
    }

    public void addAll(HclException failure) {
        failure.diagnostics().forEach(this::add);
    }

    /** Runs a step. If it fails, notes why and gives no result. */
    public <T> Optional<T> attempt(Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (HclException e) {
            addAll(e);
            return Optional.empty();
        }
    }

    public boolean isEmpty() {
        return found.isEmpty();
    }

    /** Throws an {@link HclException} with every mistake, in the order of the source, if there is any. */
    public void throwIfAny() {
        if (found.isEmpty()) return;
        throw new HclException(found.stream()
                .sorted(Comparator.comparing(
                                (Diagnostic d) -> d.range().source().name())
                        .thenComparingInt(d -> d.range().start()))
                .toList());
    }
}
