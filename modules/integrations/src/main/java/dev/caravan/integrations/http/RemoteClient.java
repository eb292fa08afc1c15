package dev.caravan.integrations.http;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Calls one other program's HTTP API. It costs nothing until its first call, follows no redirect and uses no proxy.
 *
 * <p>Safe for any thread. An interrupt ends a call at once.
 */
public final class RemoteClient implements AutoCloseable {
    private final String program;
    private final Remote remote;
    private @Nullable Connections connections;
    private boolean closed;

    /** @param program what messages call it, such as "Consul" */
    public RemoteClient(String program, Remote remote) {
        this.program = program;
        this.remote = remote;
    }

    public Remote remote() {
        return remote;
    }

    /**
     * Returns the reply whatever its status; see {@link Response#successful}.
     *
     * @throws IOException if there was none, with a message for the user
     */
    public Response send(Call call) throws IOException, InterruptedException {
        try {
            return connections().send(call);
        } catch (IOException e) {
            throw new IOException("cannot reach " + program + " at " + remote + ": " + e.getMessage(), e);
        }
    }

    private synchronized Connections connections() throws IOException {
        if (closed) throw new IOException("the agent is stopping");
        if (connections == null) connections = new Connections(remote);
        return connections;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (connections != null) connections.close();
    }
}
