package dev.caravan.supervisor;

import dev.caravan.linux.Console;
import dev.caravan.linux.Launch;
import dev.caravan.linux.Lineage;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The agent's handle on the supervisor process, which is the parent of a node's tasks and outlives the agent.
 *
 * <p>It starts that process in the background, and another if it dies. Requests made meanwhile wait. Safe for any
 * thread.
 */
public final class Supervisor implements AutoCloseable {
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(5);

    private final Path folder;
    private final Consumer<String> warnings;
    private final Map<String, SupervisedProcess> processes = new HashMap<>();
    /** Starts that have had no answer. They are safe to repeat to a new supervisor. */
    private final Map<String, Message.Start> unanswered = new LinkedHashMap<>();

    private final List<Message> backlog = new ArrayList<>();
    private final CompletableFuture<Void> synced = new CompletableFuture<>();
    private @Nullable Connection connection;
    private boolean closed;
    private volatile int pid;

    private Supervisor(Path folder, Consumer<String> warnings) {
        this.folder = folder;
        this.warnings = warnings;
    }

    /** Returns at once. {@code folder} is private to this node's supervisor. */
    public static Supervisor open(Path folder, Consumer<String> warnings) {
        var supervisor = new Supervisor(folder, warnings);
        Thread.ofPlatform().name("supervisor").daemon().start(supervisor::stayConnected);
        return supervisor;
    }

    /**
     * Starts a process, and returns once it runs.
     *
     * @param id unique for all time, and fit for a file name
     * @param logs null discards its output
     */
    public SupervisedProcess start(String id, Launch launch, @Nullable LogSettings logs) throws IOException {
        return start(new Message.Start(id, launch, Lineage.fresh(), logs, null));
    }

    /** Starts a process on streams of the agent's. It is killed when the agent goes. */
    public SupervisedProcess startAttached(String id, Launch launch, Console.Ends console) throws IOException {
        return start(new Message.Start(id, launch, Lineage.fresh(), null, console));
    }

    private SupervisedProcess start(Message.Start request) throws IOException {
        String id = request.id();
        var process = new SupervisedProcess(this, id, request.lineage());
        synchronized (this) {
            if (closed) throw new IOException("the agent is stopping");
            processes.put(id, process);
            unanswered.put(id, request);
            if (connection != null) connection.send(request);
        }
        // The request may name descriptors of the caller's, which must stay open until it is answered.
        if (process.firstState().join() instanceof ProcessState.Refused(var reason)) {
            forget(id);
            throw new IOException(reason);
        }
        return process;
    }

    /** A process from before this agent started, running or ended, unless it was forgotten. */
    public Optional<SupervisedProcess> find(String id) throws IOException, InterruptedException {
        await(synced);
        synchronized (this) {
            return Optional.ofNullable(processes.get(id));
        }
    }

    /** The supervisor's process ID; 0 before the first connection. */
    public int pid() {
        return pid;
    }

    /** Hangs up. Processes run on; with none left the supervisor exits. */
    @Override
    public void close() {
        Connection last;
        synchronized (this) {
            closed = true;
            last = connection;
            connection = null;
            refuseUnanswered("the agent is stopping");
        }
        if (last != null) last.close();
    }

    synchronized void send(Message message) {
        if (connection != null) connection.send(message);
        else backlog.add(message);
    }

    synchronized void forget(String id) {
        send(new Message.Forget(id));
        SupervisedProcess process = processes.get(id);
        if (process != null) {
            var _ = process.ended().thenRun(() -> drop(id));
        }
    }

    private synchronized void drop(String id) {
        processes.remove(id);
    }

    private void stayConnected() {
        try {
            while (!isClosed()) connectAndListen();
        } catch (InterruptedException _) {
            // Nothing interrupts this thread but the JVM's end.
        }
    }

    private void connectAndListen() throws InterruptedException {
        Connection opened;
        try {
            opened = SupervisorLauncher.connect(folder);
        } catch (IOException e) {
            warnings.accept("cannot reach the supervisor: " + e.getMessage());
            refuseUnanswered(String.valueOf(e.getMessage()));
            Thread.sleep(RETRY_PAUSE);
            return;
        }
        try (opened) {
            listen(opened);
        } catch (IOException e) {
            synchronized (this) {
                connection = null;
                if (!closed) warnings.accept("the supervisor died; starting another, which adopts its tasks");
            }
        }
    }

    private void listen(Connection opened) throws IOException {
        var reported = new HashSet<String>();
        boolean ready = false;
        while (!isClosed()) {
            switch (opened.receive()) {
                case Message.Status status -> {
                    if (!ready) reported.add(status.id());
                    update(status);
                }
                case Message.Ready(int supervisorPid) -> {
                    pid = supervisorPid;
                    ready = true;
                    resume(opened, reported);
                }
                case Message other -> throw new ProtocolException("not a reply: " + other);
            }
        }
    }

    private void update(Message.Status status) {
        SupervisedProcess process;
        synchronized (this) {
            unanswered.remove(status.id());
            process = processes.computeIfAbsent(status.id(), id -> new SupervisedProcess(this, id, status.lineage()));
        }
        process.advance(status.state());
    }

    private void resume(Connection opened, Set<String> reported) {
        var lost = new ArrayList<SupervisedProcess>();
        synchronized (this) {
            if (!closed) connection = opened;
            processes.forEach((id, process) -> {
                if (!reported.contains(id) && !unanswered.containsKey(id)) lost.add(process);
            });
            unanswered.values().forEach(opened::send);
            backlog.forEach(opened::send);
            backlog.clear();
        }
        for (SupervisedProcess process : lost) {
            process.lineage().kill();
            process.advance(new ProcessState.Vanished());
        }
        synced.complete(null);
    }

    private synchronized void refuseUnanswered(String reason) {
        for (Message.Start start : List.copyOf(unanswered.values())) {
            update(new Message.Status(start.id(), start.lineage(), new ProcessState.Refused(reason)));
        }
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private static <T extends @Nullable Object> T await(Future<T> future) throws IOException, InterruptedException {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        }
    }
}
