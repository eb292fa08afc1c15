package dev.caravan.node.identity;

import dev.caravan.node.files.AllocFolder;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A task's {@code secrets/api.sock}. While nobody connects, it costs one descriptor and a parked virtual thread. Safe for any thread. */
public final class TaskSocket {
    public static final String FILE = "api.sock";

    private static final Logger LOG = LoggerFactory.getLogger(TaskSocket.class);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);

    /** Serves the API on a task's connections. */
    public interface Api {
        /** @param task the same text for all of one task's connections */
        void serve(SocketChannel connection, String task) throws IOException;
    }

    private final Path secrets;
    private final Future<Api> api;
    private @Nullable Thread accepting;

    public TaskSocket(Path secrets, Future<Api> api) {
        this.secrets = secrets;
        this.api = api;
    }

    /** Unless it is open already. Most tasks never use it, so a failure is only logged. */
    public synchronized void open() {
        if (accepting != null || Thread.currentThread().isInterrupted()) return;
        try {
            ServerSocketChannel listener = AllocFolder.listen(secrets.resolve(FILE));
            accepting = Thread.ofVirtual().name("task-api").start(() -> accept(listener));
        } catch (IOException e) {
            LOG.warn("cannot offer the task API in {}: {}", secrets, e.getMessage());
        }
    }

    public synchronized void close() {
        if (accepting != null) accepting.interrupt();
        accepting = null;
    }

    private void accept(ServerSocketChannel listener) {
        try (listener) {
            while (listener.isOpen()) acceptOne(listener);
        } catch (IOException | ExecutionException | InterruptedException _) {
            // The task has ended, or the agent is stopping.
        }
    }

    private void acceptOne(ServerSocketChannel listener) throws ExecutionException, InterruptedException {
        try {
            api.get().serve(listener.accept(), secrets.toString());
        } catch (IOException e) {
            // As when the agent is out of descriptors for a moment.
            if (listener.isOpen()) LOG.warn("cannot accept a connection in {}: {}", secrets, e.getMessage());
            Thread.sleep(RETRY_PAUSE);
        }
    }
}
