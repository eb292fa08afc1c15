package dev.caravan.cli;

import dev.caravan.cli.completion.Completer;
import dev.caravan.cli.output.Terminal;
import java.util.List;

/** The entry point of every command. */
public final class Main {
    /** What a shell reports for a program that SIGPIPE ended. */
    private static final int BROKEN_PIPE = 141;

    private Main() {}

    public static void main(String[] args) {
        System.exit(run(Terminal.ofProcess(), List.of(args)));
    }

    static int run(Terminal terminal, List<String> words) {
        try {
            if (terminal.environment().containsKey("COMP_LINE") && Completer.isAsked(terminal, words)) {
                return new Completer(terminal, Commands::all).run();
            }
            return Commands.all(terminal).run("caravan", words);
        } catch (Terminal.BrokenPipeException _) {
            return BROKEN_PIPE;
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!terminal.setting("CLI_TRACE").isEmpty()) throw e;
            terminal.error("Caravan failed unexpectedly: " + e + "\nSet CARAVAN_CLI_TRACE=1 to see where.");
            return 1;
        }
    }
}
