package dev.caravan.cli.alloc;

import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.view.AllocationView;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

final class AllocLogs extends ApiCommand {
    private final Option<Boolean> stdout =
            options.flag("stdout", "Print the task's standard output, which is the default.");
    private final Option<Boolean> stderr = options.flag("stderr", "Print the task's standard error.");
    private final Option<String> task = options.text("task", "name", "The task, in place of the second argument.");
    private final AllocChoice choice = new AllocChoice(options);
    private final Tail tail = new Tail(options);

    AllocLogs(Terminal terminal) {
        super(terminal, "<allocation> [<task>]", """
                Prints what a task has written. The task may be left out if there is only one. With -f alone, it follows
                both streams from now on.""");
        Verbose.declare(options);
    }

    @Override
    protected int execute(List<String> arguments) {
        if (!tail.follows()) stdout.excludes(stderr);
        AllocationView allocation = choice.find(api(), arguments.getFirst());
        Call logs = api().at("/v1/client/fs/logs/{}", allocation.stub().id())
                .with("task", Allocations.chosenTask(allocation, task, arguments));
        if (tail.follows() && stdout.get().equals(stderr.get()) && (stdout.get() || !tail.startsNearEnd())) {
            followBoth(logs);
        } else {
            print(logs.with("type", stderr.get() ? "stderr" : "stdout"), terminal::write);
        }
        return 0;
    }

    private void print(Call log, Consumer<byte[]> sink) {
        if (!tail.startsNearEnd()) {
            Tail.copyFrames(log.with("origin", "start").with("offset", 0).with("follow", tail.follows()), sink);
            return;
        }
        byte[] end = tail.read(size -> {
            ByteArrayOutputStream read = new ByteArrayOutputStream();
            Tail.copyFrames(fromEnd(log, size), read::writeBytes);
            return read.toByteArray();
        });
        if (tail.follows()) {
            Tail.copyFrames(fromEnd(log, end.length).with("follow", true), sink);
        } else {
            sink.accept(end);
        }
    }

    private static Call fromEnd(Call log, long bytes) {
        return log.with("origin", "end").with("offset", bytes);
    }

    /** Ends when both streams have, or as soon as one fails. */
    private void followBoth(Call logs) {
        CompletableFuture<Void> out = follow(logs.with("type", "stdout"), terminal::write);
        CompletableFuture<Void> err = follow(logs.with("type", "stderr"), terminal::writeToErr);
        try {
            CompletableFuture.anyOf(out, err).join();
            CompletableFuture.allOf(out, err).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private CompletableFuture<Void> follow(Call log, Consumer<byte[]> sink) {
        Runnable copy = tail.startsNearEnd()
                ? () -> print(log, sink)
                : () -> Tail.copyFrames(fromEnd(log, 0).with("follow", true), sink);
        return CompletableFuture.runAsync(copy, Thread.ofPlatform().daemon()::start);
    }
}
