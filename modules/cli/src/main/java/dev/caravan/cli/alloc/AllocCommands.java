package dev.caravan.cli.alloc;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code alloc}. */
public final class AllocCommands {
    private AllocCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("checks", "Show the results of an allocation's checks", t -> new AllocChecks(t)),
                new Entry("exec", "Run a command inside a task", t -> new AllocExec(t)),
                new Entry("fs", "List and read an allocation's files", t -> new AllocFs(t)),
                new Entry("logs", "Print or follow a task's output", t -> new AllocLogs(t)),
                new Entry("restart", "Restart an allocation's tasks in place", t -> new AllocRestart(t)),
                new Entry("signal", "Send a signal to an allocation's tasks", t -> new AllocSignal(t)),
                new Entry("status", "Show an allocation and its tasks", t -> new AllocStatus(t)),
                new Entry("stop", "Stop an allocation, and have it replaced", t -> new AllocStop(t)),
                new Entry("pause", "Refused: only Nomad Enterprise has it", t -> new AllocPause(t)));
    }
}
