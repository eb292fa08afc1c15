package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Our ends of a command's standard streams: three pipes, or a terminal. One platform thread runs {@link #relay} and
 * then closes it; any thread may call the rest.
 */
public final class Console implements AutoCloseable {
    private static final int TIOCSWINSZ = 0x5414;
    private static final int TIOCGPTPEER = 0x5441;
    private static final int POLLIN = 1;
    private static final int MODE_ANYONE = 0666;
    private static final int BUFFER_BYTES = 32 * 1024;
    /** More than pipes and terminals hold, so that a writer that has escaped cannot keep us. */
    private static final int MAX_FINAL_READS = 256;

    private static final Duration FULL_PAUSE = Duration.ofMillis(2);
    private static final byte[] END_OF_FILE_KEY = {4};

    /** Where another process of our user opens the command's ends. */
    public record Ends(Path in, Path out, Path err, boolean terminal) {}

    private record Pipe(Descriptor read, Descriptor write) {}

    private final Descriptors held;
    private final Descriptor input;
    private final List<Descriptor> outputs;
    private final Pipe bell;
    private final Ends ends;
    private boolean inputClosed;
    private boolean closed;
    private volatile boolean finished;

    private Console(Descriptors held, Descriptor input, List<Descriptor> outputs, Ends ends) throws IOException {
        this.held = held;
        this.input = input;
        this.outputs = outputs;
        this.ends = ends;
        bell = pipe(held);
    }

    public static Console pipes() throws IOException {
        var held = new Descriptors();
        try {
            Pipe in = pipe(held);
            Pipe out = pipe(held);
            Pipe err = pipe(held);
            var ends = new Ends(in.read.pathForOthers(), out.write.pathForOthers(), err.write.pathForOthers(), false);
            return new Console(held, in.write, List.of(out.read, err.read), ends);
        } catch (IOException e) {
            held.close();
            throw e;
        }
    }

    /** {@code source} is a ptmx device, and {@code owner} the command's user unless that is ours. */
    public static Console terminal(Path source, @Nullable Account owner) throws IOException {
        var held = new Descriptors();
        try {
            Descriptor master = held.add(Descriptor.open(source, Descriptor.O_RDWR | Descriptor.O_NONBLOCK));
            Libc.call("unlock a terminal", "unlockpt", master.number());
            int flags = Descriptor.O_RDWR | Descriptor.O_NOCTTY | Descriptor.O_CLOEXEC;
            Descriptor peer = held.add(
                    new Descriptor(Libc.call("open a terminal", "ioctl", master.number(), TIOCGPTPEER, flags)));
            if (owner != null) Libc.call("hand over a terminal", "fchown", peer.number(), owner.uid(), -1);
            Path path = peer.pathForOthers();
            return new Console(held, master, List.of(master), new Ends(path, path, path, true));
        } catch (IOException e) {
            held.close();
            throw e;
        }
    }

    public Ends ends() {
        return ends;
    }

    /** Waits while the command is not reading. */
    public void write(byte[] bytes) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment rest = arena.allocateFrom(JAVA_BYTE, bytes);
            while (true) {
                rest = rest.asSlice(offer(rest));
                if (rest.byteSize() == 0) return;
                Thread.sleep(FULL_PAUSE);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    public void closeInput() throws IOException {
        synchronized (this) {
            if (closed || inputClosed) return;
            inputClosed = !ends.terminal;
            if (inputClosed) held.close(input);
        }
        if (ends.terminal) write(END_OF_FILE_KEY);
    }

    public synchronized void resize(int rows, int columns) throws IOException {
        if (closed || !ends.terminal) return;
        try (var arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocateFrom(JAVA_SHORT, (short) rows, (short) columns, (short) 0, (short) 0);
            Libc.call("resize a terminal", "ioctl", input.number(), TIOCSWINSZ, size.address());
        }
    }

    /** Copies the command's output until {@link #finish} is called, and then what is left of it. */
    public void relay(OutputStream stdout, OutputStream stderr) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(BUFFER_BYTES);
            // Each struct pollfd is a descriptor, then the events wanted and seen in a short each.
            int[] fields = Stream.concat(outputs.stream(), Stream.of(bell.read))
                    .flatMapToInt(each -> IntStream.of(each.number(), POLLIN))
                    .toArray();
            MemorySegment watched = arena.allocateFrom(JAVA_INT, fields);
            while (!finished) {
                Libc.call("wait for output", "poll", watched.address(), outputs.size() + 1L, -1);
                copy(buffer, stdout, stderr);
            }
            int reads = 0;
            while (reads < MAX_FINAL_READS && copy(buffer, stdout, stderr)) reads++;
        }
    }

    /** The command has ended. */
    public synchronized void finish() {
        finished = true;
        held.close(bell.write);
    }

    @Override
    public synchronized void close() {
        closed = true;
        held.close();
    }

    private synchronized int offer(MemorySegment bytes) throws IOException {
        if (closed || finished || inputClosed) throw new IOException("the command takes no more input");
        return input.offer(bytes);
    }

    private boolean copy(MemorySegment buffer, OutputStream... sinks) throws IOException {
        boolean any = false;
        for (int i = 0; i < outputs.size(); i++) {
            int count = outputs.get(i).read(buffer);
            if (count == 0) continue;
            sinks[i].write(buffer.asSlice(0, count).toArray(JAVA_BYTE));
            any = true;
        }
        return any;
    }

    private static Pipe pipe(Descriptors held) throws IOException {
        try (var arena = Arena.ofConfined()) {
            MemorySegment pair = arena.allocate(JAVA_INT, 2);
            Libc.call("make a pipe", "pipe2", pair.address(), Descriptor.O_CLOEXEC | Descriptor.O_NONBLOCK);
            var pipe = new Pipe(
                    held.add(new Descriptor(pair.getAtIndex(JAVA_INT, 0))),
                    held.add(new Descriptor(pair.getAtIndex(JAVA_INT, 1))));
            // The command may be another user's, and reopen it as /dev/stdout.
            pipe.read.setMode(MODE_ANYONE);
            return pipe;
        }
    }
}
