package dev.caravan.cli.job;

import dev.caravan.cli.output.Style;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.diff.Change;
import dev.caravan.model.diff.FieldDiff;
import dev.caravan.model.diff.JobDiff;
import dev.caravan.model.diff.ObjectDiff;
import dev.caravan.model.diff.TaskDiff;
import dev.caravan.model.diff.TaskGroupDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws a job's diff. What is added or deleted whole is only named, unless all detail is asked for. */
final class DiffText {
    private final Terminal terminal;
    private final boolean verbose;
    private final List<String> lines = new ArrayList<>();

    DiffText(Terminal terminal, boolean verbose) {
        this.terminal = terminal;
        this.verbose = verbose;
    }

    String render(JobDiff job) {
        lines.clear();
        lines.add(marker(job.type(), 0) + terminal.paint(Style.BOLD, "Job: " + Text.quote(job.id())));
        if (isDetailed(job.type())) members(job.fields(), job.objects(), 0);
        int width = markerWidth(job.taskGroups().stream().map(TaskGroupDiff::type));
        for (TaskGroupDiff group : job.taskGroups()) {
            if (!group.equals(job.taskGroups().getFirst())) lines.add("");
            group(group, width);
        }
        return String.join("\n", lines);
    }

    private void group(TaskGroupDiff group, int width) {
        List<String> updates = new TreeMap<>(group.updates())
                .entrySet().stream()
                        .map(update -> update.getValue() + " " + update.getKey())
                        .toList();
        lines.add(marker(group.type(), width)
                + terminal.paint(Style.BOLD, "Task Group: " + Text.quote(group.name()))
                + notes(updates));
        if (isDetailed(group.type())) members(group.fields(), group.objects(), 2);
        int taskWidth = markerWidth(group.tasks().stream().map(TaskDiff::type));
        for (TaskDiff task : group.tasks()) {
            lines.add("  " + marker(task.type(), taskWidth)
                    + terminal.paint(Style.BOLD, "Task: " + Text.quote(task.name())) + notes(task.annotations()));
            if (isDetailed(task.type())) members(task.fields(), task.objects(), 4);
        }
    }

    private boolean isDetailed(Change change) {
        return change == Change.EDITED || (verbose && change != Change.NONE);
    }

    private void members(List<FieldDiff> fields, List<ObjectDiff> objects, int depth) {
        String margin = " ".repeat(depth);
        int width = markerWidth(Stream.concat(
                fields.stream().map(FieldDiff::type), objects.stream().map(ObjectDiff::type)));
        int nameWidth =
                fields.stream().mapToInt(field -> field.name().length()).max().orElse(0);
        for (FieldDiff field : fields) {
            lines.add(margin
                    + marker(field.type(), width)
                    + Text.pad(field.name() + ":", nameWidth + 2)
                    + value(field)
                    + notes(field.annotations()));
        }
        for (ObjectDiff object : objects) {
            lines.add(margin + marker(object.type(), width) + object.name() + " {");
            members(object.fields(), object.objects(), depth + 2);
            lines.add(margin + " ".repeat(width) + "}");
        }
    }

    private static String value(FieldDiff field) {
        return switch (field.type()) {
            case ADDED, NONE -> JsonCodec.writeString(field.after());
            case DELETED -> JsonCodec.writeString(field.before());
            case EDITED -> JsonCodec.writeString(field.before()) + " => " + JsonCodec.writeString(field.after());
        };
    }

    private static String sign(Change change) {
        return switch (change) {
            case NONE -> "";
            case ADDED -> "+ ";
            case DELETED -> "- ";
            case EDITED -> "+/- ";
        };
    }

    private static int markerWidth(Stream<Change> changes) {
        return changes.mapToInt(change -> sign(change).length()).max().orElse(0);
    }

    private String marker(Change change, int width) {
        String padded = Text.pad(sign(change), width);
        return switch (change) {
            case NONE -> padded;
            case ADDED -> terminal.paint(Style.GREEN, padded);
            case DELETED -> terminal.paint(Style.RED, padded);
            case EDITED -> terminal.paint(Style.YELLOW, padded);
        };
    }

    private String notes(List<String> notes) {
        if (notes.isEmpty()) return "";
        return notes.stream().map(this::painted).collect(Collectors.joining(", ", " (", ")"));
    }

    private String painted(String note) {
        if (note.contains("create/destroy")) return terminal.paint(Style.YELLOW, note);
        if (note.endsWith("create")) return terminal.paint(Style.GREEN, note);
        if (note.endsWith("destroy")) return terminal.paint(Style.RED, note);
        return note.endsWith("ignore") ? note : terminal.paint(Style.CYAN, note);
    }
}
