package dev.caravan.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.linux.Account;
import dev.caravan.linux.Capabilities;
import dev.caravan.linux.Console;
import dev.caravan.linux.Isolation;
import dev.caravan.linux.Launch;
import dev.caravan.linux.Lineage;
import dev.caravan.linux.Signal;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of the supervisor's protocol, and of its records on disk.
 *
 * <p>A running supervisor may be older than its agent. So it opens each connection with its {@link #VERSION}, and an
 * agent must keep speaking every version that was ever released.
 */
final class Wire {
    static final int VERSION = 1;

    private Wire() {}

    static void write(DataOutputStream out, Message message) throws IOException {
        switch (message) {
            case Message.Start(var id, var launch, var lineage, var logs, var console) -> {
                open(out, 'S', id);
                writeLaunch(out, launch);
                out.writeLong(lineage.mark());
                writeLogs(out, logs);
                writeConsole(out, console);
            }
            case Message.Send(var id, var signal) -> {
                open(out, 'K', id);
                writeText(out, signal.name());
            }
            case Message.Forget(var id) -> open(out, 'F', id);
            case Message.Status(var id, var lineage, var state) -> {
                open(out, 'T', id);
                out.writeLong(lineage.mark());
                writeState(out, state);
            }
            case Message.Ready(int pid) -> {
                out.writeByte('R');
                out.writeInt(pid);
            }
        }
    }

    static Message read(DataInputStream in) throws IOException {
        int tag = in.readByte();
        return switch (tag) {
            case 'S' ->
                new Message.Start(
                        readText(in), readLaunch(in), new Lineage(in.readLong()), readLogs(in), readConsole(in));
            case 'K' -> new Message.Send(readText(in), Signal.valueOf(readText(in)));
            case 'F' -> new Message.Forget(readText(in));
            case 'T' -> new Message.Status(readText(in), new Lineage(in.readLong()), readState(in));
            case 'R' -> new Message.Ready(in.readInt());
            default -> throw new IOException("unknown message " + tag);
        };
    }

    static void writeState(DataOutputStream out, ProcessState state) throws IOException {
        switch (state) {
            case ProcessState.Running(int pid) -> {
                out.writeByte('r');
                out.writeInt(pid);
            }
            case ProcessState.Exited(int code, int signal) -> {
                out.writeByte('e');
                out.writeInt(code);
                out.writeInt(signal);
            }
            case ProcessState.Vanished() -> out.writeByte('v');
            case ProcessState.Refused(var reason) -> open(out, 'n', reason);
        }
    }

    static ProcessState readState(DataInputStream in) throws IOException {
        int tag = in.readByte();
        return switch (tag) {
            case 'r' -> new ProcessState.Running(in.readInt());
            case 'e' -> new ProcessState.Exited(in.readInt(), in.readInt());
            case 'v' -> new ProcessState.Vanished();
            case 'n' -> new ProcessState.Refused(readText(in));
            default -> throw new IOException("unknown process state " + tag);
        };
    }

    static void writeLogs(DataOutputStream out, @Nullable LogSettings logs) throws IOException {
        out.writeBoolean(logs != null);
        if (logs == null) return;
        writeText(out, logs.folder());
        writeText(out, logs.name());
        out.writeInt(logs.maxFiles());
        out.writeLong(logs.maxFileBytes());
    }

    static @Nullable LogSettings readLogs(DataInputStream in) throws IOException {
        return in.readBoolean()
                ? new LogSettings(Path.of(readText(in)), readText(in), in.readInt(), in.readLong())
                : null;
    }

    static void writeText(DataOutputStream out, Object text) throws IOException {
        byte[] bytes = text.toString().getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static String readText(DataInputStream in) throws IOException {
        int length = in.readInt();
        byte[] bytes = in.readNBytes(Math.max(length, 0));
        if (bytes.length != length) throw new EOFException();
        return new String(bytes, UTF_8);
    }

    private static void open(DataOutputStream out, char tag, String text) throws IOException {
        out.writeByte(tag);
        writeText(out, text);
    }

    private static void writeLaunch(DataOutputStream out, Launch launch) throws IOException {
        writeText(out, launch.program());
        writeList(out, launch.arguments());
        writeList(out, launch.environment().keySet());
        writeList(out, launch.environment().values());
        writeText(out, launch.workingFolder());
        Account account = launch.account();
        out.writeBoolean(account != null);
        if (account != null) {
            writeText(out, account.name());
            out.writeInt(account.uid());
            out.writeInt(account.gid());
            writeList(out, account.groups());
            writeText(out, account.home());
        }
        writeList(out, launch.cgroups());
        out.writeInt(launch.oomScoreAdjustment());
        writeIsolation(out, launch.isolation());
    }

    private static void writeIsolation(DataOutputStream out, Isolation isolation) throws IOException {
        writeList(out, isolation.namespaces());
        Isolation.NewRoot root = isolation.newRoot();
        out.writeBoolean(root != null);
        if (root != null) {
            writeText(out, root.folder());
            out.writeBoolean(root.ownPids());
        }
        Capabilities capabilities = isolation.capabilities();
        out.writeBoolean(capabilities != null);
        if (capabilities != null) out.writeLong(capabilities.mask());
    }

    private static Isolation readIsolation(DataInputStream in) throws IOException {
        return new Isolation(
                readList(in, Path::of),
                in.readBoolean() ? new Isolation.NewRoot(Path.of(readText(in)), in.readBoolean()) : null,
                in.readBoolean() ? new Capabilities(in.readLong()) : null);
    }

    private static void writeConsole(DataOutputStream out, Console.@Nullable Ends console) throws IOException {
        out.writeBoolean(console != null);
        if (console == null) return;
        writeList(out, List.of(console.in(), console.out(), console.err()));
        out.writeBoolean(console.terminal());
    }

    private static Console.@Nullable Ends readConsole(DataInputStream in) throws IOException {
        if (!in.readBoolean()) return null;
        List<Path> paths = readList(in, Path::of);
        return new Console.Ends(paths.get(0), paths.get(1), paths.get(2), in.readBoolean());
    }

    private static Launch readLaunch(DataInputStream in) throws IOException {
        Path program = Path.of(readText(in));
        List<String> arguments = readList(in, Function.identity());
        List<String> names = readList(in, Function.identity());
        List<String> values = readList(in, Function.identity());
        var environment = new TreeMap<String, String>();
        for (int i = 0; i < names.size(); i++) environment.put(names.get(i), values.get(i));
        Path folder = Path.of(readText(in));
        Account account = in.readBoolean()
                ? new Account(readText(in), in.readInt(), in.readInt(), readList(in, Integer::valueOf), readText(in))
                : null;
        return new Launch(
                program,
                arguments,
                environment,
                folder,
                account,
                readList(in, Path::of),
                in.readInt(),
                readIsolation(in));
    }

    private static void writeList(DataOutputStream out, Collection<?> items) throws IOException {
        out.writeInt(items.size());
        for (Object item : items) writeText(out, item);
    }

    private static <T> List<T> readList(DataInputStream in, Function<String, T> parse) throws IOException {
        var items = new ArrayList<T>();
        for (int left = in.readInt(); left > 0; left--) items.add(parse.apply(readText(in)));
        return items;
    }
}
