package dev.caravan.supervisor;

import dev.caravan.linux.Lineage;
import dev.caravan.linux.Signal;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** The agent's view of a process that the supervisor runs. Safe for any thread. */
public final class SupervisedProcess {
    private final Supervisor supervisor;
    private final String id;
    private final Lineage lineage;
    private final CompletableFuture<ProcessState> first = new CompletableFuture<>();
    private final CompletableFuture<ProcessState> last = new CompletableFuture<>();

    SupervisedProcess(Supervisor supervisor, String id, Lineage lineage) {
        this.supervisor = supervisor;
        this.id = id;
        this.lineage = lineage;
    }

    /** The mark that it and all its descendants carry. */
    public Lineage lineage() {
        return lineage;
    }

    /** Completes, with a state other than {@code Running}, once it and its descendants are gone and its logs whole. */
    public CompletableFuture<ProcessState> ended() {
        return last.copy();
    }

    /** Its ID, while it runs. */
    public OptionalInt pid() {
        return !last.isDone() && first.getNow(null) instanceof ProcessState.Running(int pid)
                ? OptionalInt.of(pid)
                : OptionalInt.empty();
    }

    /** Signals the process itself, and not its descendants. */
    public void signal(Signal signal) {
        supervisor.send(new Message.Send(id, signal));
    }

    /** Lets the supervisor drop its record, after killing the process if it still runs. */
    public void forget() {
        supervisor.forget(id);
    }

    CompletableFuture<ProcessState> firstState() {
        return first;
    }

    void advance(ProcessState state) {
        first.complete(state);
        if (!(state instanceof ProcessState.Running)) last.complete(state);
    }
}
