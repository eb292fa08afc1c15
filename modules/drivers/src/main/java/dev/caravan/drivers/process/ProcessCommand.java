package dev.caravan.drivers.process;

import dev.caravan.drivers.Command;
import dev.caravan.drivers.RunningCommand;
import dev.caravan.linux.Console;
import dev.caravan.linux.Launch;
import dev.caravan.supervisor.SupervisedProcess;
import dev.caravan.supervisor.Supervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** A further command of a task, which the supervisor runs on streams of ours. It does not outlive the agent. */
public final class ProcessCommand implements RunningCommand {
    private final Console console;
    private final SupervisedProcess process;
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();

    private ProcessCommand(Console console, SupervisedProcess process) {
        this.console = console;
        this.process = process;
    }

    /** {@code terminalSource} is the ptmx device of the command's root. */
    public static RunningCommand start(Supervisor supervisor, Launch launch, Command command, Path terminalSource)
            throws IOException {
        Console console = command.terminal() ? Console.terminal(terminalSource, launch.account()) : Console.pipes();
        try {
            var started = new ProcessCommand(
                    console, supervisor.startAttached("command-" + UUID.randomUUID(), launch, console.ends()));
            var _ = started.process.ended().thenRun(console::finish);
            // It waits in a system call, which would tie up a carrier of virtual threads.
            Thread.ofPlatform().name("command").daemon().start(() -> started.relay(command));
            return started;
        } catch (IOException e) {
            console.close();
            throw e;
        }
    }

    @Override
    public void write(byte[] input) throws IOException {
        console.write(input);
    }

    @Override
    public void closeInput() throws IOException {
        console.closeInput();
    }

    @Override
    public void resize(int rows, int columns) throws IOException {
        console.resize(rows, columns);
    }

    @Override
    public CompletableFuture<Integer> exit() {
        return exit;
    }

    @Override
    public void close() {
        process.forget();
    }

    private void relay(Command command) {
        try (console) {
            console.relay(command.stdout(), command.stderr());
            exit.complete(ProcessTask.exitOf(process.ended().join(), false).code());
        } catch (IOException | RuntimeException e) {
            exit.completeExceptionally(e);
        } finally {
            process.forget();
        }
    }
}
