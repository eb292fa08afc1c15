package dev.caravan.cli.job;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.version.VersionTag;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.JobView;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;

final class JobHistory extends ApiCommand {
    private record Trees(List<Map<String, Object>> versions) {}

    private final Option<Boolean> diffs = options.flag("p", "Show how each version differs from the one before.");
    private final Option<String> diffTag =
            options.text("diff-tag", "name", "With -p, compare each version with the one of this tag.");
    private final Option<Long> diffVersion =
            options.number("diff-version", "number", "With -p, compare each version with this one.");
    private final Option<Boolean> full = options.flag("full", "Print the whole job of each version.");
    private final Option<Long> version = options.number("version", "number", "Show only this version.");
    private final DataFormat format = new DataFormat(options, terminal);

    JobHistory(Terminal terminal) {
        super(terminal, "<job>", "Shows the versions that are kept of a job, the latest first.");
    }

    static List<Map<String, Object>> trees(Response versions) {
        return versions.as(Trees.class).versions();
    }

    static Map<String, Object> pick(List<Map<String, Object>> versions, long number, FoundJob job) {
        return versions.stream()
                .filter(tree -> Objects.equals(tree.get("Version"), number))
                .findFirst()
                .orElseThrow(() -> new CommandException("Job " + Text.quote(job.id()) + " has no version " + number));
    }

    @Override
    protected int execute(List<String> arguments) {
        diffs.excludes(full);
        diffTag.excludes(diffVersion);
        if ((diffTag.isGiven() || diffVersion.isGiven()) && !diffs.get())
            throw new UsageException("-diff-tag and -diff-version need -p");
        if (format.isChosen() && (diffs.get() || full.get()))
            throw new UsageException("-json and -t cannot be used with -p or -full");
        FoundJob found = FoundJob.find(api(), arguments.getFirst());
        Response reply = found.at("/versions")
                .with("diffs", diffs.get())
                .with("diff_tag", diffTag.get())
                .with("diff_version", diffVersion.orNull())
                .get();
        List<Map<String, Object>> trees = trees(reply);
        Object chosen = version.isGiven() ? pick(trees, version.get(), found) : trees;
        if (format.isChosen()) return format.print(chosen, JobView.class);

        JobBodies.Versions history = reply.as(JobBodies.Versions.class);
        StringJoiner text = new StringJoiner("\n\n");
        for (int i = 0; i < trees.size(); i++) {
            JobView view = history.versions().get(i);
            if (view.version() != version.orElse(view.version())) continue;
            String details = "";
            if (full.get()) details = "\nFull =\n" + JsonCodec.writePretty(trees.get(i));
            if (i < history.diffs().size())
                details = "\nDiff =\n"
                        + new DiffText(terminal, false).render(history.diffs().get(i));
            text.add(describe(view) + details);
        }
        terminal.println(text);
        return 0;
    }

    private static Fields describe(JobView view) {
        Fields fields = new Fields()
                .add("Version", view.version())
                .add("Stable", view.stable())
                .add("Submit Date", view.submitTime());
        VersionTag tag = view.versionTag();
        return tag == null
                ? fields
                : fields.add("Tag Name", tag.name())
                        .addIf(!tag.description().isEmpty(), "Tag Description", tag.description());
    }
}
