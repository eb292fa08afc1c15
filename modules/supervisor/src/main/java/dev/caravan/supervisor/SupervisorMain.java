package dev.caravan.supervisor;

import dev.caravan.linux.Children;
import java.io.EOFException;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The supervisor process. Its working folder is its state, and holds the socket on which it serves one agent at a time.
 * It exits when it has no agent and no running process.
 */
public final class SupervisorMain {
    /** How long the agent that started us may take to connect. */
    private static final Duration FIRST_CONNECTION_TIMEOUT = Duration.ofSeconds(30);

    private interface Loop {
        void run() throws IOException, InterruptedException;
    }

    private SupervisorMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (var lock = FileChannel.open(Path.of("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (lock.tryLock() != null) supervise();
        }
    }

    private static void supervise() throws IOException, InterruptedException {
        Children.becomeDetachedReaper();
        var table = new ProcessTable(Path.of("processes"));
        table.restore();

        // A relative path stays within the 108 bytes that a socket's address may have.
        Path socket = Path.of(Connection.SOCKET);
        Files.deleteIfExists(socket);
        ServerSocketChannel listener =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
        var connected = new CountDownLatch(1);
        start("reaper", table::reapForever);
        start("logs", table::pumpForever);
        start("requests", () -> serveForever(listener, table, connected));
        // The agent waits for the end of our standard output.
        System.out.close();

        if (!connected.await(FIRST_CONNECTION_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
            System.err.println("no agent has connected");
        }
        synchronized (table) {
            table.awaitIdle();
            // Still holding the table, so that no agent slips a process in.
            Runtime.getRuntime().halt(0);
        }
    }

    private static void serveForever(ServerSocketChannel listener, ProcessTable table, CountDownLatch connected)
            throws IOException {
        while (true) {
            SocketChannel channel = listener.accept();
            try (var agent = new Connection(channel)) {
                table.attach(agent);
                connected.countDown();
                while (true) table.handle(agent.receive());
            } catch (EOFException _) {
                // The agent stopped.
            } catch (IOException e) {
                Diagnostics.report("lost the agent", e);
            } finally {
                table.detach();
            }
        }
    }

    /** A supervisor with a dead thread is worse than none, which the agent would replace. */
    private static void start(String name, Loop loop) {
        Thread.ofPlatform().name(name).daemon().start(() -> {
            try {
                loop.run();
            } catch (IOException | InterruptedException | RuntimeException | Error e) {
                Diagnostics.report("the " + name + " thread failed", e);
                Runtime.getRuntime().halt(1);
            }
        });
    }
}
