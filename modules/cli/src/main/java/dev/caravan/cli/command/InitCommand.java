package dev.caravan.cli.command;

import dev.caravan.cli.output.Terminal;
import java.util.List;

/** Writes an example specification, from the resources STEM.hcl and STEM.json beside the owner's class. */
public final class InitCommand extends Command {
    private final Option<String> format =
            options.choice("out", List.of("hcl", "json"), "The file's format; hcl by default.");
    private final Option<Boolean> quiet = options.flag("quiet", "Print nothing on success.");
    private final String noun;
    private final Class<?> owner;
    private final String stem;

    public InitCommand(Terminal terminal, String noun, Class<?> owner, String stem) {
        super(terminal, "[<file>]", "Writes an example of a " + noun + " to edit, by default to " + stem + ".hcl.");
        this.noun = noun;
        this.owner = owner;
        this.stem = stem;
    }

    @Override
    protected int execute(List<String> arguments) {
        String example = stem + "." + format.get();
        String path = arguments.isEmpty() ? example : arguments.getFirst();
        SpecFiles.create(path, SpecFiles.example(owner, example));
        if (!quiet.get()) terminal.println("Example " + noun + " specification written to " + path);
        return 0;
    }
}
