package dev.caravan.cluster;

import static org.awaitility.Awaitility.await;

import dev.caravan.protocol.RpcServer;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A server whose state is a count of its commands and a hash of them in order. */
public final class TestServer implements LogApplier, AutoCloseable {
    record Tally(long count, long hash) {}

    public final RpcServer rpc = new RpcServer();
    final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    volatile Tally tally = new Tally(0, 0);
    volatile Tally tallyWhenReady;
    volatile boolean leading;
    volatile boolean restored;
    public RaftLog log;

    static LogConfig alone(Path folder, String address) {
        return new LogConfig(
                folder,
                address,
                true,
                LogConfig.SNAPSHOT_AFTER_BYTES,
                LogConfig.SNAPSHOT_AFTER_COMMANDS,
                LogConfig.TRAILING_ENTRIES,
                LogConfig.ELECTION_TIMEOUT);
    }

    public TestServer open(LogConfig config) throws IOException {
        log = RaftLog.open(config, rpc, this);
        return this;
    }

    TestServer awaitLeading() {
        await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(5)).until(() -> leading);
        return this;
    }

    /** Appends without waiting in between, and gives the results. */
    List<Object> append(int commands, int size) {
        List<CompletableFuture<Object>> results = new ArrayList<>();
        for (int i = 0; i < commands; i++)
            results.add(log.append(ByteBuffer.allocate(size).putInt(size - 4, i).array()));
        return results.stream().map(CompletableFuture::join).toList();
    }

    @Override
    public Object apply(byte[] command) {
        tally = new Tally(tally.count + 1, 31 * tally.hash + Arrays.hashCode(command));
        return ByteBuffer.wrap(command).getInt(command.length - 4);
    }

    @Override
    public Snapshot snapshot() {
        Tally captured = tally;
        return out -> {
            try (var data = new DataOutputStream(out)) {
                data.writeLong(captured.count);
                data.writeLong(captured.hash);
            }
        };
    }

    @Override
    public void restore(InputStream snapshot) throws IOException {
        var data = new DataInputStream(snapshot);
        tally = new Tally(data.readLong(), data.readLong());
        restored = true;
    }

    @Override
    public void leaderReady() {
        tallyWhenReady = tally;
        leading = true;
    }

    @Override
    public void leadershipLost() {
        leading = false;
    }

    @Override
    public void failed(Throwable cause) {
        failure.complete(cause);
    }

    @Override
    public void close() {
        if (log != null) log.close();
        rpc.close();
    }
}
