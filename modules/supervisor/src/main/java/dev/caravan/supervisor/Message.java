package dev.caravan.supervisor;

import dev.caravan.linux.Console;
import dev.caravan.linux.Launch;
import dev.caravan.linux.Lineage;
import dev.caravan.linux.Signal;
import org.jspecify.annotations.Nullable;

/** What an agent and its supervisor say to each other. A process is known by an ID that the agent chooses. */
sealed interface Message {
    /**
     * Asks for a process. If the ID is known already, only its state is sent again. One with a console
     * is killed when the agent goes.
     */
    record Start(
            String id,
            Launch launch,
            Lineage lineage,
            @Nullable LogSettings logs,
            Console.@Nullable Ends console) implements Message {}

    /** Signals a process, if it still runs. */
    record Send(String id, Signal signal) implements Message {}

    /** Drops the record of a process, which is killed first if it runs. */
    record Forget(String id) implements Message {}

    /** Tells the agent of a process: for each upon connecting, and then at every change. */
    record Status(String id, Lineage lineage, ProcessState state) implements Message {}

    /** Follows the statuses that open a connection. */
    record Ready(int supervisorPid) implements Message {}
}
