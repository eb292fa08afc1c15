package dev.caravan.cli.volume;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Prefixes;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.Id;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.VolumeBodies;
import dev.caravan.model.volume.DynamicVolume;
import java.util.List;
import java.util.function.Function;

final class VolumeStatus extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);
    private final Option<String> type = options.text("type", "type", "Only \"host\" is known.");
    private final Option<String> node = options.text("node", "id", "List only this node's volumes.");
    private final Option<String> pool = options.text("node-pool", "pool", "List only this node pool's volumes.");
    private final Option<Boolean> verbose = options.flag("verbose", "Show whole IDs.");

    private final Option<Boolean> brief = options.flag("short", "Leave out the volume's allocations.");

    VolumeStatus(Terminal terminal) {
        super(terminal, "[<id>]", "Lists the dynamic host volumes, or shows one.");
    }

    /** The volume that the start of an ID stands for. */
    static DynamicVolume find(ApiClient api, String prefix) {
        List<VolumeBodies.View> matches = api.at("/v1/volumes")
                .with("type", "host")
                .with("prefix", prefix)
                .list(VolumeBodies.View.class);
        return Prefixes.byName(
                        "volume",
                        prefix,
                        matches,
                        each -> each.volume().key().toString(),
                        found -> table(found, Id::toString))
                .volume();
    }

    private static String table(List<VolumeBodies.View> volumes, Function<Id, String> shown) {
        return Table.<VolumeBodies.View>of(volumes)
                .column("ID", each -> shown.apply(each.volume().key()))
                .column("Name", each -> each.volume().name())
                .column("Namespace", each -> each.volume().namespace())
                .column("Plugin ID", each -> each.volume().pluginId())
                .column("Node ID", each -> shown.apply(each.volume().home()))
                .column("Node Pool", each -> each.volume().nodePool())
                .column("State", VolumeBodies.View::state)
                .orElse("No dynamic host volumes");
    }

    @Override
    protected int execute(List<String> arguments) {
        VolumeCommands.requireHostType(type.orElse("host"));
        Function<Id, String> shown = verbose.get() ? Id::toString : Id::shortForm;
        if (arguments.isEmpty()) {
            Response all = api().at("/v1/volumes")
                    .with("type", "host")
                    .with("node_id", node.orElse(""))
                    .with("node_pool", pool.orElse(""))
                    .get();
            return format.printList(
                    all, VolumeBodies.View.class, volumes -> "Dynamic Host Volumes\n" + table(volumes, shown));
        }
        Response one = api().at(
                        "/v1/volume/host/{}", find(api(), arguments.getFirst()).key())
                .get();
        return format.printOne(one, VolumeBodies.View.class, view -> show(view, shown));
    }

    private void show(VolumeBodies.View view, Function<Id, String> shown) {
        DynamicVolume volume = view.volume();
        terminal.println(new Fields()
                .add("ID", volume.key())
                .add("Name", volume.name())
                .add("Namespace", volume.namespace())
                .add("Plugin ID", volume.pluginId())
                .add("Node ID", volume.home())
                .add("Node Pool", volume.nodePool())
                .add("Capacity", Text.bytes(volume.capacityBytes()))
                .add("State", view.state())
                .add("Host Path", volume.hostPath())
                .toString());
        if (brief.get()) return;
        terminal.println("\nAllocations\n"
                + Table.<AllocationStub>of(view.allocations())
                        .column("ID", each -> shown.apply(each.id()))
                        .column("Job ID", AllocationStub::jobId)
                        .column("Task Group", AllocationStub::taskGroup)
                        .column("Status", each -> WireNames.of(each.clientStatus()))
                        .orElse("No allocations placed"));
    }
}
