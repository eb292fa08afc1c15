package dev.caravan.cli.completion;

import dev.caravan.cli.command.Command;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import java.util.List;

/** The command {@code completion}. */
public final class CompletionScript extends Command {
    private static final List<String> SHELLS = List.of("bash", "zsh", "fish");

    public CompletionScript(Terminal terminal) {
        super(terminal, "<shell>", """
                Prints the script with which bash, zsh or fish completes commands, flags, and the IDs of jobs, nodes,
                allocations and more. The Debian package installs all three. Otherwise, put one of these in the
                shell's start-up file:

                source <(caravan completion bash)

                source <(caravan completion zsh)

                caravan completion fish | source""");
    }

    @Override
    protected int execute(List<String> arguments) {
        String shell = arguments.getFirst();
        if (!SHELLS.contains(shell))
            throw new UsageException("There is no completion for " + Text.quote(shell) + ": choose bash, zsh or fish.");
        terminal.print(SpecFiles.example(CompletionScript.class, "caravan." + shell));
        return 0;
    }
}
