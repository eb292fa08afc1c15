package dev.caravan.cli.command;

import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.hcl.source.HclException;
import dev.caravan.model.codec.CodecException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;

/** A command that declares its flags as fields, from {@link #options}. An instance runs once. */
public abstract class Command implements Program {
    protected final Terminal terminal;
    protected final Options options = new Options();
    final Options general = new Options();

    private final Option<Boolean> noColor = general.flag("no-color", "Print no colours. Also CARAVAN_CLI_NO_COLOR.");
    private final Option<Boolean> forceColor =
            general.flag("force-color", "Print colours even into a pipe. Also CARAVAN_CLI_FORCE_COLOR.");

    private final String synopsis;
    private final String description;

    /**
     * @param synopsis the arguments, which also says how many there may be: {@code <needed> [<optional>] <many>...}
     */
    protected Command(Terminal terminal, String synopsis, String description) {
        this.terminal = terminal;
        this.synopsis = synopsis;
        this.description = description;
    }

    /**
     * Does the work, and returns the exit status.
     *
     * @throws CommandException to fail with a message
     */
    protected abstract int execute(List<String> arguments);

    protected int failureStatus() {
        return 1;
    }

    @Override
    public final int run(String name, List<String> words) {
        try {
            Optional<List<String>> arguments = Options.parse(words, options, general);
            if (arguments.isEmpty()) {
                terminal.println(help(name));
                return 0;
            }
            if (noColor.get() || forceColor.get()) terminal.useColor(!noColor.get());
            checkCount(arguments.get());

            return execute(arguments.get());
        } catch (UsageException e) {
            terminal.error(e.getMessage());
            terminal.note("For help, run '" + name + " -help'");
        } catch (ApiException e) {
            terminal.error("Error: " + e.getMessage());
        } catch (CommandException | HclException | InvalidPathException e) {
            terminal.error(String.valueOf(e.getMessage()));
        } catch (CodecException e) {
            terminal.error("The reply is not what an agent sends: " + e.getMessage());
        }
        return failureStatus();
    }

    private void checkCount(List<String> arguments) {
        int least = 0;
        int most = 0;
        for (String part : synopsis.split(" ", -1)) {
            if (part.startsWith("<")) least++;
            if (!part.isEmpty()) most++;
        }
        if (arguments.size() >= least && (arguments.size() <= most || synopsis.contains("..."))) return;
        boolean lateFlag = arguments.stream().anyMatch(word -> word.length() > 1 && word.startsWith("-"));
        throw new UsageException("This command takes " + (most == 0 ? "no arguments" : "the arguments " + synopsis)
                + (lateFlag ? ". Flags go before the arguments." : ""));
    }

    private String help(String name) {
        return ("Usage: " + name + " [options] " + synopsis).strip() + "\n\n" + Help.wrap(description, 2)
                + options.describe("Options") + general.describe("General options");
    }
}
