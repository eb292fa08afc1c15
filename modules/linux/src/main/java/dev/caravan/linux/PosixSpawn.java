package dev.caravan.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call of {@code posix_spawn}, on a thread that may be in a task's root by then. Make it beforehand. */
final class PosixSpawn {
    private static final int SETSIGDEF = 0x04;
    private static final int SETSIGMASK = 0x08;
    private static final int SETSID = 0x80;
    private static final int OPAQUE_BYTES = 512;
    private static final int FIRST_FREE_DESCRIPTOR = 3;
    private static final String CLOSE_FROM = "posix_spawn_file_actions_addclosefrom_np";
    private static final boolean CAN_CLOSE_FROM = Libc.has(CLOSE_FROM);

    private final List<Integer> inherited = new ArrayList<>();

    PosixSpawn() {
        if (CAN_CLOSE_FROM) return;
        for (String name : requireNonNullElse(new File("/proc/self/fd").list(), new String[0])) {
            if (Integer.parseInt(name) >= FIRST_FREE_DESCRIPTOR) inherited.add(Integer.valueOf(name));
        }
    }

    /** Returns the child's ID once it runs the program, which it does not before it can open {@code gatePath}. */
    int run(Launch launch, Stdio stdio, @Nullable Path gatePath) throws IOException {
        var variables = new ArrayList<String>();
        launch.environment().forEach((name, value) -> variables.add(name + "=" + value));
        try (var arena = Arena.ofConfined()) {
            long argv = vector(arena, launch.arguments());
            long envp = vector(arena, variables);
            long program = Libc.string(arena, launch.program());
            MemorySegment pid = arena.allocate(JAVA_INT);
            long actions = arena.allocate(OPAQUE_BYTES, Long.BYTES).address();
            Libc.invoke("posix_spawn_file_actions_init", actions);
            try {
                Libc.invoke(
                        "posix_spawn_file_actions_adddup2", actions, stdio.out().number(), 1);
                Libc.invoke(
                        "posix_spawn_file_actions_adddup2", actions, stdio.err().number(), 2);
                if (gatePath != null) openAsInput(arena, actions, gatePath, Descriptor.O_RDONLY);
                setInput(arena, actions, stdio);
                Libc.invoke(
                        "posix_spawn_file_actions_addchdir_np", actions, Libc.string(arena, launch.workingFolder()));
                closeTheRest(actions);
                String action = "run " + launch.program() + " in " + launch.workingFolder();
                Libc.callReturningErrno(
                        action, "posix_spawn", pid.address(), program, actions, attributes(arena), argv, envp);
                return pid.get(JAVA_INT, 0);
            } finally {
                Libc.invoke("posix_spawn_file_actions_destroy", actions);
            }
        }
    }

    private static void setInput(Arena arena, long actions, Stdio stdio) {
        Descriptor in = stdio.in();
        // A session's leader gets its controlling terminal by opening one.
        if (stdio.terminal()) openAsInput(arena, actions, stdio.out().path(), Descriptor.O_RDWR);
        else if (in == null) openAsInput(arena, actions, Path.of("/dev/null"), Descriptor.O_RDONLY);
        else Libc.invoke("posix_spawn_file_actions_adddup2", actions, in.number(), 0);
    }

    private static void openAsInput(Arena arena, long actions, Path file, int flags) {
        Libc.invoke("posix_spawn_file_actions_addopen", actions, 0, Libc.string(arena, file), flags);
    }

    /** The JVM opens files without close-on-exec. Before glibc 2.34 they must be closed one by one. */
    private void closeTheRest(long actions) {
        if (CAN_CLOSE_FROM) {
            Libc.invoke(CLOSE_FROM, actions, FIRST_FREE_DESCRIPTOR);
            return;
        }
        for (int number : inherited) Libc.invoke("posix_spawn_file_actions_addclose", actions, number);
    }

    /** A new session, with no signal blocked or ignored. */
    private static long attributes(Arena arena) {
        long attributes = arena.allocate(OPAQUE_BYTES, Long.BYTES).address();
        MemorySegment signals = arena.allocate(OPAQUE_BYTES, Long.BYTES);
        Libc.invoke("posix_spawnattr_init", attributes);
        Libc.invoke("posix_spawnattr_setsigmask", attributes, signals.address());
        // sigfillset would leave out the C library's own two signals, which the child would then ignore.
        signals.fill((byte) -1);
        Libc.invoke("posix_spawnattr_setsigdefault", attributes, signals.address());
        Libc.invoke("posix_spawnattr_setflags", attributes, SETSID | SETSIGMASK | SETSIGDEF);
        return attributes;
    }

    /** A null-terminated array of C strings, copied in two moves since the supervisor only interprets bytecode. */
    private static long vector(Arena arena, List<String> strings) throws IOException {
        var bytes = new ByteArrayOutputStream();
        long[] pointers = new long[strings.size() + 1];
        for (int i = 0; i < strings.size(); i++) {
            if (strings.get(i).indexOf(0) >= 0) throw new IOException("an argument or variable holds a NUL character");
            pointers[i] = bytes.size();
            bytes.writeBytes(strings.get(i).getBytes(UTF_8));
            bytes.write(0);
        }
        long base = arena.allocateFrom(JAVA_BYTE, bytes.toByteArray()).address();
        for (int i = 0; i < strings.size(); i++) pointers[i] += base;
        return arena.allocateFrom(JAVA_LONG, pointers).address();
    }
}
