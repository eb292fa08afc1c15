package dev.caravan.hcl.source;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Mistakes in the user's input. The message shows each with its source line, and is ready to print. */
public final class HclException extends RuntimeException {
    private final List<Diagnostic> diagnostics;

    public HclException(List<Diagnostic> diagnostics) {
        super(null, null, false, false);
        this.diagnostics = List.copyOf(diagnostics);
    }

    public HclException(Range range, String message) {
        this(List.of(new Diagnostic(range, message)));
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    @Override
    public String getMessage() {
        return diagnostics.stream().map(Diagnostic::render).collect(joining("\n"));
    }
}
