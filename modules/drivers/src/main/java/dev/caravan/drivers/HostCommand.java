package dev.caravan.drivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What came of a short command that a driver ran on the host, as the agent and with the agent's environment. */
public record HostCommand(int exitCode, String stdout, String stderr) {
    private static final int MAX_OUTPUT_BYTES = 1024 * 1024;

    public static HostCommand run(List<String> command, String input, Duration timeout)
            throws IOException, InterruptedException {
        return run(new ProcessBuilder(command), input, timeout);
    }

    /** For a command that needs another environment or folder. */
    public static HostCommand run(ProcessBuilder command, String input, Duration timeout)
            throws IOException, InterruptedException {
        Process process = command.start();
        try {
            Future<String> stdout = collect(process.getInputStream());
            Future<String> stderr = collect(process.getErrorStream());
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            } catch (IOException _) {
                // It need not read its input.
            }
            if (!process.waitFor(timeout)) throw new TimeoutException();
            long millis = timeout.toMillis();
            return new HostCommand(
                    process.exitValue(),
                    stdout.get(millis, TimeUnit.MILLISECONDS),
                    stderr.get(millis, TimeUnit.MILLISECONDS));
        } catch (TimeoutException | ExecutionException e) {
            throw new IOException(
                    command.command().getFirst() + " gave no answer within " + Durations.format(timeout), e);
        } finally {
            if (process.isAlive()) process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private static Future<String> collect(InputStream stream) {
        var text = new FutureTask<>(() -> new String(stream.readNBytes(MAX_OUTPUT_BYTES), UTF_8));
        Thread.startVirtualThread(text);
        return text;
    }
}
