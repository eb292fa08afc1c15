package dev.caravan.cli.volume;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.SpecFiles;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.jobspec.RecordBinder;
import dev.caravan.model.ByteSizes;
import dev.caravan.model.Id;
import dev.caravan.model.job.Constraint;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Required;
import dev.caravan.model.view.VolumeBodies;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.model.volume.DynamicVolumeBuilder;
import java.util.List;
import java.util.Map;

final class VolumePut extends ApiCommand {
    private record VolumeFile(
            @Required String type,
            @Required String name,
            String id,
            String namespace,
            String pluginId,
            String nodeId,
            String nodePool,
            String hostPath,
            String capacity,
            String capacityMin,
            String capacityMax,
            @Hcl("capability") List<DynamicVolume.Capability> capabilities,
            @Hcl("constraint") List<Constraint> constraints,
            Map<String, String> parameters) {}

    private final String verb;
    private final Verbose verbose = Verbose.declare(options);
    private final Option<String> id = options.text("id", "id", "Update this volume instead of making a new one.");
    private final Option<Boolean> detach = options.flag("detach", "Do not wait until the volume is ready.");

    VolumePut(Terminal terminal, String verb) {
        super(
                terminal,
                "<path>",
                (verb.equals("create") ? "Creates" : "Registers")
                        + " the host volume that a file describes. \"-\" is standard input.");
        this.verb = verb;
        options.flag("policy-override", "Has no effect, since Caravan has no Sentinel policies.");
    }

    @Override
    protected int execute(List<String> arguments) {
        DynamicVolume asked = read(RecordBinder.bind(VolumeFile.class, SpecFiles.read(terminal, arguments.getFirst())));
        DynamicVolume saved = api().at("/v1/volume/host/" + verb)
                .put(new VolumeBodies.Put(asked))
                .as(VolumeBodies.Saved.class)
                .volume()
                .volume();
        terminal.println("%s host volume %s with ID %s"
                .formatted(verb.equals("create") ? "Created" : "Registered", saved.name(), saved.key()));
        if (detach.get()) return 0;
        String state = api().at("/v1/volume/host/{}", saved.key())
                .with("namespace", saved.namespace())
                .watch(reply -> !reply.as(VolumeBodies.View.class).state().equals("pending"))
                .as(VolumeBodies.View.class)
                .state();
        terminal.println("Host volume " + verbose.quoted(saved.key()) + " is " + state);
        return state.equals("ready") ? 0 : 1;
    }

    private DynamicVolume read(VolumeFile file) {
        VolumeCommands.requireHostType(file.type());
        String known = id.orElse(file.id());
        try {
            return DynamicVolumeBuilder.builder()
                    .id(known.isEmpty() ? null : Id.parse(known))
                    .namespace(file.namespace())
                    .name(file.name())
                    .pluginId(file.pluginId())
                    .nodePool(file.nodePool())
                    .nodeId(file.nodeId().isEmpty() ? null : Id.parse(file.nodeId()))
                    .constraints(file.constraints().stream()
                            .map(each -> each.operand().isEmpty()
                                    ? new Constraint(each.lTarget(), each.rTarget(), "=")
                                    : each)
                            .toList())
                    .requestedCapacityMinBytes(size(file.capacityMin()))
                    .requestedCapacityMaxBytes(size(file.capacityMax()))
                    .capacityBytes(size(file.capacity()))
                    .requestedCapabilities(file.capabilities())
                    .parameters(file.parameters())
                    .hostPath(file.hostPath())
                    .build();
        } catch (IllegalArgumentException e) {
            throw new CommandException("Invalid volume: " + e.getMessage(), e);
        }
    }

    private static long size(String text) {
        return text.isEmpty() ? 0 : ByteSizes.parse(text);
    }
}
