package dev.caravan.api.monitor;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** An agent's own log. */
public interface AgentLog {
    /** Lines as they are logged. */
    interface Tail extends AutoCloseable {
        /** The lines since the last call, waiting for the first for no longer than that; empty if there are none. */
        String next(Duration patience) throws InterruptedException;

        @Override
        void close();
    }

    /**
     * @param level may be finer than the agent's own, which it does not change
     * @return empty if there is no such level
     */
    Optional<Tail> follow(String level, boolean json, boolean withLocation);

    Optional<Path> file();
}
