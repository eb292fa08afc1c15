package dev.caravan.cli.eval;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Options;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import org.jspecify.annotations.Nullable;

/** The flags {@code -detach} and {@code -verbose} of a command whose change starts an evaluation. */
public final class Following {
    private final Terminal terminal;
    private final Option<Boolean> detach;
    private final Verbose verbose;

    public Following(Options options, Terminal terminal) {
        this.terminal = terminal;
        detach = options.flag("detach", "Print the evaluation's ID and return, without following it.");
        verbose = Verbose.declare(options);
    }

    public boolean isDetached() {
        return detach.get();
    }

    public Verbose verbose() {
        return verbose;
    }

    public EvalMonitor monitor(ApiClient api) {
        return new EvalMonitor(api, terminal, verbose);
    }

    /** Follows the evaluation, if there is one, or only names it. Returns the exit status. */
    public int follow(ApiClient api, @Nullable Id evalId) {
        if (evalId == null) return 0;
        if (!isDetached()) return monitor(api).follow(evalId);
        terminal.println("Evaluation ID: " + evalId);
        return 0;
    }
}
