package dev.caravan.cli.volume;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Id;
import dev.caravan.model.volume.VolumeClaim;
import java.util.List;

final class ClaimDelete extends ApiCommand {
    private final Option<Boolean> yes = options.flag("y", "Do not ask first.");

    ClaimDelete(Terminal terminal) {
        super(
                terminal,
                "<id>",
                "Lets the next allocation of a group go to any node with a fitting volume, and so leave its data behind.");
    }

    @Override
    protected int execute(List<String> arguments) {
        String prefix = arguments.getFirst();
        List<VolumeClaim> matches =
                api().at("/v1/volumes/claims").with("prefix", prefix).list(VolumeClaim.class);
        VolumeClaim claim = Prefixes.byName(
                "claim", prefix, matches, each -> each.id().toString(), found -> ClaimList.table(found, Id::toString));
        if (!yes.get()
                && !terminal.confirm("Group " + Text.quote(claim.taskGroupName())
                        + " may then start without its data. Delete the claim?")) return 0;
        api().at("/v1/volumes/claim/{}", claim.id())
                .with("namespace", claim.namespace())
                .delete();
        terminal.println("Task group host volume claim " + claim.id() + " successfully deleted");
        return 0;
    }
}
