package dev.caravan.cli.volume;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.volume.VolumeClaim;
import java.util.List;
import java.util.function.Function;

final class ClaimList extends ApiCommand {
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);
    private final Option<String> job = options.text("job", "id", "List only this job's claims.");
    private final Option<String> group = options.text("group", "name", "List only those of groups with this name.");
    private final Option<String> volume =
            options.text("volume-name", "name", "List only those on volumes with this name.");

    ClaimList(Terminal terminal) {
        super(terminal, "", "Lists the claims that hold groups to their sticky host volumes.");
    }

    static String table(List<VolumeClaim> claims, Function<Id, String> shown) {
        return Table.<VolumeClaim>of(claims)
                .column("ID", claim -> shown.apply(claim.id()))
                .column("Namespace", VolumeClaim::namespace)
                .column("Job ID", VolumeClaim::jobId)
                .column("Volume ID", claim -> claim.volumeId() == null ? "" : shown.apply(claim.volumeId()))
                .column("Volume Name", VolumeClaim::volumeName)
                .orElse("No task group host volume claims found");
    }

    @Override
    protected int execute(List<String> arguments) {
        Response claims = api().at("/v1/volumes/claims")
                .with("job_id", job.get())
                .with("task_group", group.get())
                .with("volume_name", volume.get())
                .get();
        return format.printList(
                claims, VolumeClaim.class, found -> table(found, verbose.isOn() ? Id::toString : Id::shortForm));
    }
}
