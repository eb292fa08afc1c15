package dev.caravan.cli.alloc;

import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Table;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.cli.output.Times;
import dev.caravan.model.alloc.TaskEvent;
import dev.caravan.model.alloc.TaskState;
import dev.caravan.model.job.Lifecycle;
import dev.caravan.model.job.Task;
import dev.caravan.model.view.AllocationView;
import dev.caravan.model.view.ResourcesView;
import dev.caravan.text.HostPort;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of {@code alloc status} that is about the tasks. */
record TaskReport(Terminal terminal, AllocationView allocation) {
    private record Row(Task task, TaskState state) {
        Optional<TaskEvent> lastEvent() {
            return state.events().isEmpty()
                    ? Optional.empty()
                    : Optional.of(state.events().getLast());
        }

        String lifecycle() {
            Lifecycle lifecycle = task.lifecycle();
            return lifecycle == null ? "main" : lifecycle.hook() + (lifecycle.sidecar() ? " sidecar" : "");
        }

        /** Tasks are shown in the order that they start. */
        int rank() {
            if (task.lifecycle() == null) return 1;
            return switch (task.lifecycle().hookKind()) {
                case PRESTART -> 0;
                case POSTSTART -> 2;
                case POSTSTOP -> 3;
            };
        }
    }

    private List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        for (Task task : Allocations.groupOf(allocation).tasks()) {
            TaskState state = allocation.stub().taskStates().get(task.name());
            if (state != null) rows.add(new Row(task, state));
        }
        rows.sort(Comparator.comparingInt(Row::rank)
                .thenComparing(row -> row.task().name()));
        return rows;
    }

    void printBriefly() {
        terminal.section(
                "Tasks",
                Table.<Row>of(rows())
                        .column("Name", row -> row.task().name())
                        .column("State", row -> row.state().state())
                        .column(
                                "Last Event",
                                row -> row.lastEvent().map(TaskEvent::type).orElse(""))
                        .column(
                                "Time",
                                row -> row.lastEvent().map(TaskEvent::time).orElse(null))
                        .column("Lifecycle", Row::lifecycle));
    }

    void print(Optional<ResourceUsage> usage, boolean withStats) {
        for (Row row : rows()) {
            String name = row.task().name();
            TaskState state = row.state();
            ResourceUsage.Sample sample = usage.map(all -> all.tasks().get(name))
                    .map(ResourceUsage.OfTask::resourceUsage)
                    .orElse(null);
            String lifecycle = row.task().lifecycle() == null ? "" : " (" + row.lifecycle() + ")";
            terminal.section(
                    "Task " + Text.quote(name) + lifecycle + " is " + Text.quote(state.state()),
                    "Task Resources:\n" + resources(name, sample));
            if (withStats && sample != null) printStats(sample.memoryStats(), sample.cpuStats());
            terminal.section(
                    "Task Events:",
                    new Fields()
                            .add("Started At", Times.format(state.startedAt()))
                            .add("Finished At", Times.format(state.finishedAt()))
                            .add("Total Restarts", state.restarts())
                            .add("Last Restart", Times.format(state.lastRestart())));
            terminal.section(
                    "Recent Events:",
                    Table.<TaskEvent>of(state.events().reversed())
                            .column("Time", TaskEvent::time)
                            .column("Type", TaskEvent::type)
                            .column("Description", TaskEvent::displayMessage));
        }
    }

    private Object resources(String task, ResourceUsage.@Nullable Sample sample) {
        ResourcesView all = allocation.stub().allocatedResources();
        ResourcesView.OfTask given = all == null ? null : all.tasks().get(task);
        if (all == null || given == null) return "None";
        String cpuUsed = sample == null ? "" : (long) sample.cpuStats().totalTicks() + "/";
        String memoryUsed =
                sample == null ? "" : Text.bytes(sample.memoryStats().used()) + "/";
        long maxMb = given.memory().memoryMaxMb();
        List<String> addresses = given.networks().stream()
                .flatMap(network -> network.ports().stream()
                        .map(port -> port.label() + ": " + HostPort.text(network.ip(), port.value())))
                .toList();
        return Table.single()
                .cell("CPU", cpuUsed + given.cpu().cpuShares() + " MHz")
                .cell(
                        "Memory",
                        memoryUsed
                                + Text.mebibytes(given.memory().memoryMb())
                                + (maxMb > 0 ? " (max " + Text.mebibytes(maxMb) + ")" : ""))
                .cell("Disk", Text.mebibytes(all.shared().diskMb()))
                .cell("Addresses", addresses);
    }

    private void printStats(ResourceUsage.Memory memory, ResourceUsage.Cpu cpu) {
        printMeasured(
                "Memory Stats",
                memory.measured(),
                Map.of(
                        "RSS", Text.bytes(memory.rss()),
                        "Cache", Text.bytes(memory.cache()),
                        "Swap", Text.bytes(memory.swap()),
                        "Usage", Text.bytes(memory.usage()),
                        "Max Usage", Text.bytes(memory.maxUsage())));
        printMeasured(
                "CPU Stats",
                cpu.measured(),
                Map.of(
                        "Percent", Text.percent(cpu.percent()),
                        "System Mode", Text.percent(cpu.systemMode()),
                        "User Mode", Text.percent(cpu.userMode()),
                        "Throttled Periods", Long.toString(cpu.throttledPeriods()),
                        "Throttled Time", Long.toString(cpu.throttledTime())));
    }

    private void printMeasured(String title, List<String> measured, Map<String, String> values) {
        List<String> names =
                measured.stream().filter(values::containsKey).sorted().toList();
        if (names.isEmpty()) return;
        Table<?> table = Table.single();
        names.forEach(name -> table.cell(name, values.get(name)));
        terminal.section(title, table);
    }
}
