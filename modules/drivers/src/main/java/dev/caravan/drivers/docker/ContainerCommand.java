package dev.caravan.drivers.docker;

import dev.caravan.drivers.Command;
import dev.caravan.drivers.RunningCommand;
import dev.caravan.drivers.docker.engine.Engine;
import dev.caravan.drivers.docker.engine.Exchange;
import dev.caravan.drivers.docker.engine.OutputFrame;
import dev.caravan.drivers.docker.engine.Request;
import dev.caravan.linux.KernelFiles;
import dev.caravan.linux.Signal;
import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** A command that the engine runs inside a container. */
final class ContainerCommand implements RunningCommand {
    private static final Duration POLL_PAUSE = Duration.ofMillis(20);
    private static final byte[] END_OF_FILE_KEY = {4};

    private final Engine engine;
    private final String containerId;
    private final String id;
    private final Command command;
    private final Exchange streams;
    private final CompletableFuture<Integer> exit = new CompletableFuture<>();
    private volatile boolean closed;

    private ContainerCommand(Engine engine, String containerId, String id, Command command, Exchange streams) {
        this.engine = engine;
        this.containerId = containerId;
        this.id = id;
        this.command = command;
        this.streams = streams;
    }

    static ContainerCommand start(Engine engine, String containerId, Command command) throws IOException {
        Map<String, Object> description = Map.of(
                "Cmd", command.arguments(),
                "Tty", command.terminal(),
                "AttachStdin", true,
                "AttachStdout", true,
                "AttachStderr", true);
        String id = engine.call(Request.post("containers", containerId, "exec").body(description))
                .at("Id")
                .text();
        Exchange streams = engine.attach(Request.post("exec", id, "start").body(Map.of("Tty", command.terminal())));
        var started = new ContainerCommand(engine, containerId, id, command, streams);
        Thread.ofVirtual().name("container-command").start(started::relay);
        return started;
    }

    @Override
    public void write(byte[] input) throws IOException {
        streams.output().write(input);
    }

    @Override
    public void closeInput() throws IOException {
        // With a terminal the engine takes the end of the stream for a hang-up, and drops further output.
        if (command.terminal()) write(END_OF_FILE_KEY);
        else streams.endOutput();
    }

    @Override
    public void resize(int rows, int columns) throws IOException {
        if (!command.terminal() || exit.isDone()) return;
        engine.call(Request.post("exec", id, "resize").query("h", rows).query("w", columns));
    }

    @Override
    public CompletableFuture<Integer> exit() {
        return exit;
    }

    /** The API cannot end a command, so we do it ourselves where its process is ours to see. */
    @Override
    public void close() {
        closed = true;
        if (!exit.isDone() || exit.isCompletedExceptionally()) {
            try {
                Document state = inspect();
                int pid = (int) state.at("Pid").number();
                String cgroups =
                        KernelFiles.read(Path.of("/proc/" + pid + "/cgroup")).orElse("");
                if (state.at("Running").flag() && cgroups.contains(containerId)) Signal.SIGKILL.sendTo(pid);
            } catch (IOException _) {
                // It ends with its container at the latest.
            }
        }
        streams.close();
    }

    private void relay() {
        try (streams) {
            if (command.terminal()) streams.input().transferTo(command.stdout());
            else relayFrames();
            exit.complete(awaitExitCode());
        } catch (IOException | InterruptedException | RuntimeException e) {
            exit.completeExceptionally(e);
        }
    }

    private void relayFrames() throws IOException {
        for (var next = OutputFrame.read(streams.input()); next.isPresent(); next = OutputFrame.read(streams.input())) {
            (next.get().isError() ? command.stderr() : command.stdout())
                    .write(next.get().bytes());
        }
    }

    /** A command may close its output before it ends. */
    private int awaitExitCode() throws IOException, InterruptedException {
        while (!closed) {
            Document state = inspect();
            if (!state.at("Running").flag()) return (int) state.at("ExitCode").number();
            Thread.sleep(POLL_PAUSE);
        }
        throw new IOException("the command was given up");
    }

    private Document inspect() throws IOException {
        return engine.call(Request.get("exec", id, "json"));
    }
}
