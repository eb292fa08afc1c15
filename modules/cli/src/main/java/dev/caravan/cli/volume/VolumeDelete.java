package dev.caravan.cli.volume;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.volume.DynamicVolume;
import java.util.List;
import java.util.Map;

final class VolumeDelete extends ApiCommand {
    private final Option<String> type = options.text("type", "type", "Only \"host\" is known.");
    private final Option<Boolean> force =
            options.flag("force", "Forget the volume even if its node cannot be reached.");

    private final Option<Map<String, String>> secrets =
            options.pairs("secret", "Refused: only CSI volumes take secrets.");

    VolumeDelete(Terminal terminal) {
        super(terminal, "<id>", "Deletes a host volume that no allocation uses, and has its plugin remove its files.");
    }

    @Override
    protected int execute(List<String> arguments) {
        VolumeCommands.requireHostType(type.orElse("host"));
        if (secrets.isGiven()) throw new UsageException("-secret is for CSI volumes, which Caravan does not have");
        DynamicVolume volume = VolumeStatus.find(api(), arguments.getFirst());
        api().at("/v1/volume/host/{}", volume.key())
                .with("namespace", volume.namespace())
                .with("force", force.get())
                .delete();
        terminal.println("Successfully deleted volume " + Text.quote(volume.key()) + "!");
        return 0;
    }
}
