package dev.caravan.cli.job;

import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UiFlag;
import dev.caravan.cli.eval.Following;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.view.JobBodies;
import java.util.List;
import java.util.Map;

/** {@code job run}. */
public final class JobRun extends ApiCommand {
    private final UiFlag ui = uiFlag();
    private final JobFileOptions files = new JobFileOptions(options, terminal);
    private final Following following = new Following(options, terminal);
    private final Waiting waiting = new Waiting(options, terminal, following);
    private final Option<Long> checkIndex = options.number(
            "check-index",
            "index",
            "Go on only if the job's modify index is still this one, which \"job plan\" prints. With 0 the job must be new.");
    private final Option<Integer> evalPriority =
            options.smallNumber("eval-priority", "priority", "The evaluation's priority, in place of the job's.");
    private final Option<Boolean> output = options.flag("output", "Print the job as JSON, and submit nothing.");
    private final Option<Boolean> preserveCounts =
            options.flag("preserve-counts", "Keep the counts that the groups have now.");
    private final Option<Boolean> preserveResources =
            options.flag("preserve-resources", "Keep the resources that the tasks have now.");

    public JobRun(Terminal terminal) {
        super(terminal, "<path>", """
                Registers the job in a file, or updates it, and follows its placement and its deployment.

                Exits with 0 on success, with 2 if some allocations found no room, and otherwise with 1.

                """ + Waiting.ABOUT_STATUS + JobFileOptions.ABOUT_PATH);
        options.flag("policy-override", "Has no effect, since Caravan has no Sentinel policies.");
    }

    @Override
    protected int execute(List<String> arguments) {
        LocalJob local = files.read(arguments.getFirst());
        if (output.get()) {
            terminal.println(JsonCodec.writePretty(Map.of("Job", local.job())));
            return 0;
        }
        if (waiting.isWanted() && local.job().isTemplate())
            throw new CommandException(
                    "Nothing was submitted: a periodic or parameterized job only launches others, so -wait has no work to follow. Leave it out, or use \"job dispatch -wait\"");
        ApiClient api = local.scope(api());
        JobBodies.Registered reply = register(api, local);
        ui.openJob(local.job().id(), api.namespace());
        if (!reply.warnings().isBlank()) terminal.println(Jobs.warnings(terminal, reply.warnings()));
        if (waiting.isWanted()) return waiting.follow(api, local.job().id(), reply.jobModifyIndex(), reply.index());
        if (reply.evalId() == null || following.isDetached()) terminal.println("Job registration successful");
        if (local.job().isPeriodic()) {
            Jobs.nextLaunch(Admission.canonicalize(local.job()))
                    .ifPresent(time -> terminal.println("Approximate next launch time: " + time));
        }
        return following.follow(api, reply.evalId());
    }

    private JobBodies.Registered register(ApiClient api, LocalJob local) {
        var request = new JobBodies.Register(
                local.job(),
                local.file().submission(),
                checkIndex.isGiven(),
                checkIndex.get(),
                preserveCounts.get(),
                preserveResources.get(),
                evalPriority.get());
        try {
            return api.at("/v1/jobs").put(request).as(JobBodies.Registered.class);
        } catch (ApiException e) {
            throw local.refused("submitting job", e);
        }
    }
}
