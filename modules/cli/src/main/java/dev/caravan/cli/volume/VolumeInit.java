package dev.caravan.cli.volume;

import dev.caravan.cli.command.Command;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.output.Terminal;
import java.util.List;

final class VolumeInit extends Command {
    private final Option<Boolean> json = options.flag("json", "Write JSON, and not HCL.");
    private final Option<String> type = options.text("type", "type", "Only \"host\" is known.");

    VolumeInit(Terminal terminal) {
        super(terminal, "[<file>]", "Writes an example of a host volume to edit, by default to volume.hcl.");
    }

    @Override
    protected int execute(List<String> arguments) {
        VolumeCommands.requireHostType(type.orElse("host"));
        String example = json.get() ? "volume.json" : "volume.hcl";
        String path = arguments.isEmpty() ? example : arguments.getFirst();
        SpecFiles.create(path, SpecFiles.example(VolumeInit.class, example));
        terminal.println("Example volume specification written to " + path);
        return 0;
    }
}
