package dev.caravan.cli.variable;

import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

final class VarLock extends ApiCommand {
    private static final Duration DEFAULT_SPAN = Duration.ofSeconds(15);
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    private static final int DEFAULT_RETRIES = 5;

    private final Option<Duration> ttl =
            options.duration("ttl", DEFAULT_SPAN, "How long the lock lasts without a renewal; 15s by default.");
    private final Option<Duration> delay = options.duration(
            "delay", DEFAULT_SPAN, "How long a lock that has lapsed stays out of reach; 15s by default.");
    private final Option<Duration> backoff = options.duration(
            "backoff", Duration.ZERO, "The pause between tries for the lock; 1.1 times the TTL by default.");
    private final Option<Integer> maxRetry = options.smallNumber(
            "max-retry", "count", "How often to repeat a renewal that the servers could not answer; 5 by default.");
    private final Option<Boolean> earlyReturn =
            options.flag("early-return", "If someone else has the lock, return at once and run nothing.");
    private final Option<Boolean> shell =
            options.flag("shell", true, "Run the command with $SHELL, or else /bin/sh. On by default.");
    private final Option<Boolean> verbose = options.flag("verbose", "Say on standard error what happens to the lock.");

    VarLock(Terminal terminal) {
        super(terminal, "<path|@spec> [<@spec>] <command>...", """
                Waits for the lock on a variable, runs a command while renewing it, and then releases it. If the lock is
                lost, the command and its children are ended. Exits with 1 if the command fails.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        Deque<String> rest = new ArrayDeque<>(arguments);
        VariableSpec spec = VariableSpec.take(terminal, rest, null);
        if (rest.isEmpty()) throw new UsageException("The command to run is missing");
        try {
            Optional<Lease> lease = acquire(spec);
            return lease.isEmpty() ? 0 : runHolding(lease.get(), List.copyOf(rest));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandException("Interrupted", e);
        }
    }

    private Optional<Lease> acquire(VariableSpec spec) throws InterruptedException {
        while (true) {
            Optional<Lease> lease = Lease.tryAcquire(api(), spec, ttl.get(), delay.get());
            if (lease.isPresent()) return lease;
            if (earlyReturn.get()) {
                terminal.note("Someone else has the lock on " + Text.quote(spec.path()));
                return lease;
            }
            tell("Waiting for the lock");
            Thread.sleep(backoff.orElse(ttl.get().multipliedBy(11).dividedBy(10)));
        }
    }

    private int runHolding(Lease lease, List<String> command) throws InterruptedException {
        tell("Acquired the lock");
        try {
            Process child = start(command);
            // On Ctrl-C or SIGTERM the command must have gone before someone else can get the lock.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                end(child);
                release(lease);
            }));
            try {
                while (!child.waitFor(ttl.get().dividedBy(3))) renew(lease);
                if (child.exitValue() != 0)
                    throw new CommandException("The command ended with exit status " + child.exitValue());
                return 0;
            } finally {
                end(child);
            }
        } finally {
            release(lease);
        }
    }

    private Process start(List<String> command) {
        String program = terminal.environment().getOrDefault("SHELL", "");
        List<String> line = shell.get()
                ? List.of(program.isEmpty() ? "/bin/sh" : program, "-c", String.join(" ", command))
                : command;
        try {
            return new ProcessBuilder(line).inheritIO().start();
        } catch (IOException e) {
            throw CommandException.cannot("run the command", e);
        }
    }

    /** Gives up before the lock can have lapsed, even if the agent neither answers nor hangs up. */
    private void renew(Lease lease) throws InterruptedException {
        FutureTask<Boolean> renewal = new FutureTask<>(() -> renewWithRetries(lease));
        Thread.ofPlatform().daemon().start(renewal);
        try {
            renewal.get(ttl.get().dividedBy(2).toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            renewal.cancel(true);
            lease.abandon();
            throw new CommandException(
                    "The lock was lost: "
                            + (e.getCause() == null
                                    ? "the agent did not answer"
                                    : e.getCause().getMessage()),
                    e);
        }
    }

    private boolean renewWithRetries(Lease lease) throws InterruptedException {
        for (int left = maxRetry.orElse(DEFAULT_RETRIES); ; left--) {
            try {
                lease.renew();
                return true;
            } catch (CommandException e) {
                boolean refused = e instanceof ApiException reply && reply.isFinal();
                if (refused || left == 0) throw e;
                Thread.sleep(RETRY_PAUSE);
            }
        }
    }

    private void release(Lease lease) {
        try {
            lease.release();
        } catch (CommandException e) {
            terminal.warn("The lock was not released, and will lapse: " + e.getMessage());
        }
    }

    /** A shell need not pass a signal on, so its descendants get their own. */
    private static void end(Process child) {
        if (!child.isAlive()) return;
        List<ProcessHandle> family =
                Stream.concat(Stream.of(child.toHandle()), child.descendants()).toList();
        family.forEach(ProcessHandle::destroy);
        CompletableFuture.allOf(family.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, GRACE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        family.forEach(ProcessHandle::destroyForcibly);
    }

    private void tell(String text) {
        if (verbose.get()) terminal.note(text);
    }
}
