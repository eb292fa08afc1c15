package dev.caravan.agent;

import dev.caravan.agent.config.AgentConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Gives a running agent a new configuration, whole or not at all: every part first checks it, and only then does any
 * take it on.
 */
final class Reloader {
    /** Something in the agent that can follow a change of its configuration. */
    interface Part {
        /**
         * Reads and checks all that it needs, changes nothing, and returns the step that makes the change.
         *
         * @throws IOException with a message for the operator
         */
        Runnable prepare(AgentConfig next) throws IOException;
    }

    private final List<Part> parts = new CopyOnWriteArrayList<>();

    void add(Part part) {
        parts.add(part);
    }

    /** @throws IOException and then nothing has changed */
    synchronized void reload(AgentConfig next) throws IOException {
        List<Runnable> changes = new ArrayList<>();
        for (Part part : parts) changes.add(part.prepare(next));
        changes.forEach(Runnable::run);
    }
}
