package dev.caravan.supervisor;

import dev.caravan.linux.Children;
import dev.caravan.linux.Console;
import dev.caravan.linux.Descriptor;
import dev.caravan.linux.Descriptors;
import dev.caravan.linux.Epoll;
import dev.caravan.linux.Lineage;
import dev.caravan.linux.ProcessInfo;
import dev.caravan.linux.Signal;
import dev.caravan.linux.Spawner;
import dev.caravan.linux.Stdio;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The processes of one node: starts them, keeps their output, and records how they end.
 *
 * <p>Three threads meet here, under this object's lock: one brings the agent's requests, one reaps children, and one
 * waits for output and for the exits of adopted processes.
 */
final class ProcessTable {
    private static final List<String> STREAMS = List.of("stdout", "stderr");
    private static final String RECORD_SUFFIX = ".process";
    private static final Path NOWHERE = Path.of("/dev/null");
    private static final int BUFFER_BYTES = 64 * 1024;

    private static final class Entry {
        final String id;
        final Lineage lineage;
        final List<LogPump> pumps = new ArrayList<>();
        ProcessState state = new ProcessState.Vanished();
        boolean forgotten;
        boolean attached;

        Entry(String id, Lineage lineage) {
            this.id = id;
            this.lineage = lineage;
        }

        Message status() {
            return new Message.Status(id, lineage, state);
        }
    }

    private final Path folder;
    private final Spawner spawner;
    private final Epoll epoll = new Epoll();
    private final String bootId = ProcessInfo.bootId();
    private final MemorySegment buffer = Arena.ofAuto().allocate(BUFFER_BYTES);
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Map<Integer, Entry> childrenByPid = new HashMap<>();
    private final Map<Integer, Runnable> whenReadable = new HashMap<>();
    private long spawns;
    private @Nullable Connection agent;

    ProcessTable(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        spawner = new Spawner(folder.resolve("gate"));
    }

    /** Takes over what an earlier supervisor left. */
    synchronized void restore() throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + RECORD_SUFFIX)) {
            for (Path file : files) {
                String name = file.getFileName().toString();
                Optional<ProcessRecord> record = ProcessRecord.read(file);
                if (record.isEmpty()) Files.delete(file);
                else restore(name.substring(0, name.length() - RECORD_SUFFIX.length()), record.get());
            }
        }
    }

    synchronized void attach(Connection connection) {
        agent = connection;
        for (Entry entry : entries.values()) connection.send(entry.status());
        connection.send(new Message.Ready((int) ProcessHandle.current().pid()));
    }

    synchronized void detach() {
        agent = null;
        for (Entry entry : List.copyOf(entries.values())) {
            if (entry.attached) forget(entry.id);
        }
        notifyAll();
    }

    /** Returns once no process runs and no agent is connected. */
    synchronized void awaitIdle() throws InterruptedException {
        while (agent != null || entries.values().stream().anyMatch(e -> e.state instanceof ProcessState.Running)) {
            wait();
        }
    }

    synchronized void handle(Message request) throws IOException {
        switch (request) {
            case Message.Start start -> start(start);
            case Message.Send(var id, var signal) -> signal(id, signal);
            case Message.Forget(var id) -> forget(id);
            case Message.Status _, Message.Ready _ -> throw new ProtocolException("not a request: " + request);
        }
    }

    void reapForever() throws IOException, InterruptedException {
        while (true) {
            long seen = spawnCount();
            if (Children.awaitExit()) reap();
            else awaitSpawnAfter(seen);
        }
    }

    void pumpForever() throws IOException {
        while (true) {
            for (int descriptor : epoll.awaitReadable()) {
                synchronized (this) {
                    Runnable action = whenReadable.get(descriptor);
                    if (action != null) action.run();
                }
            }
        }
    }

    private void start(Message.Start request) {
        Entry entry = entries.get(request.id());
        if (entry == null) {
            entry = new Entry(request.id(), request.lineage());
            entries.put(entry.id, entry);
            try {
                spawn(entry, request);
            } catch (IOException e) {
                settle(entry, new ProcessState.Refused(String.valueOf(e.getMessage())));
                return;
            }
        }
        tellAgent(entry);
    }

    private void spawn(Entry entry, Message.Start request) throws IOException {
        ProcessRecord.create(recordFile(entry), bootId, entry.lineage, request.logs());
        entry.attached = request.console() != null;
        int pid;
        try (var opened = new Descriptors()) {
            pid = spawner.spawn(request.launch(), entry.lineage, stdio(entry, request, opened));
        } finally {
            spawns++;
            notifyAll();
        }
        entry.state = new ProcessState.Running(pid);
        childrenByPid.put(pid, entry);
        record(entry, ProcessInfo.of(pid).map(ProcessInfo::startTicks).orElse(0L));
    }

    private Stdio stdio(Entry entry, Message.Start request, Descriptors opened) throws IOException {
        Console.Ends console = request.console();
        if (console == null) {
            boolean logged = openLogs(entry, request.logs());
            Descriptor out = opened.add(Descriptor.readWrite(logged ? fifo(entry, "stdout") : NOWHERE));
            return new Stdio(
                    null, out, opened.add(Descriptor.readWrite(logged ? fifo(entry, "stderr") : NOWHERE)), false);
        }
        if (console.terminal()) {
            Descriptor terminal = opened.add(Descriptor.readWrite(console.in()));
            return new Stdio(terminal, terminal, terminal, true);
        }
        return new Stdio(
                opened.add(Descriptor.readOnly(console.in())),
                opened.add(Descriptor.writeOnly(console.out())),
                opened.add(Descriptor.writeOnly(console.err())),
                false);
    }

    private boolean openLogs(Entry entry, @Nullable LogSettings logs) throws IOException {
        if (logs == null) return false;
        for (String stream : STREAMS) {
            var pump = new LogPump(fifo(entry, stream), logs, stream);
            entry.pumps.add(pump);
            watch(pump.fifo(), () -> pump.pump(buffer));
        }
        return true;
    }

    private void restore(String id, ProcessRecord record) {
        var entry = new Entry(id, record.lineage());
        entries.put(id, entry);
        ProcessState state = record.state();
        if (state instanceof ProcessState.Running(int pid)) {
            entry.state = state;
            if (adopt(entry, record, pid)) return;
        } else if (state != null) {
            entry.state = state;
            return;
        }
        vanish(entry);
    }

    /** Watches a process that is not our child. Returns false if it has ended. */
    private boolean adopt(Entry entry, ProcessRecord record, int pid) {
        try {
            openLogs(entry, record.logs());
        } catch (IOException e) {
            Diagnostics.report("cannot reopen the logs of " + entry.id, e);
        }
        try {
            Descriptor process = Descriptor.process(pid);
            if (!record.isAlive()) {
                process.close();
                return false;
            }
            watch(process, () -> {
                unwatch(process);
                process.close();
                vanish(entry);
            });
            return true;
        } catch (IOException e) {
            if (record.isAlive()) Diagnostics.report("cannot adopt " + entry.id, e);
            return false;
        }
    }

    private void vanish(Entry entry) {
        entry.lineage.kill();
        settle(entry, new ProcessState.Vanished());
    }

    private synchronized void reap() {
        for (var next = Children.reap(); next.isPresent(); next = Children.reap()) {
            Children.Ended ended = next.get();
            Entry entry = childrenByPid.remove(ended.pid());
            if (entry == null) continue;
            Signal.SIGKILL.sendToGroup(ended.pid());
            if (mayHaveOrphans()) entry.lineage.kill();
            settle(entry, new ProcessState.Exited(ended.code(), ended.signal()));
        }
    }

    /** Whatever outlives a task becomes our child, so with no unknown child we need not search the machine. */
    private boolean mayHaveOrphans() {
        return Children.list()
                .map(pids -> !childrenByPid.keySet().containsAll(pids))
                .orElse(true);
    }

    /** Gives a process its last state. Its logs are whole before the agent hears of it. */
    private void settle(Entry entry, ProcessState state) {
        for (LogPump pump : entry.pumps) {
            pump.drain(buffer);
            unwatch(pump.fifo());
            pump.close();
        }
        entry.pumps.clear();
        for (String stream : STREAMS) delete(fifo(entry, stream));
        entry.state = state;
        record(entry, 0);
        tellAgent(entry);
        if (entry.forgotten) forget(entry.id);
        notifyAll();
    }

    private void signal(String id, Signal signal) {
        Entry entry = entries.get(id);
        if (entry != null && entry.state instanceof ProcessState.Running(int pid)) signal.sendTo(pid);
    }

    private void forget(String id) {
        Entry entry = entries.get(id);
        if (entry == null) return;
        if (entry.state instanceof ProcessState.Running(int pid)) {
            entry.forgotten = true;
            Signal.SIGKILL.sendTo(pid);
        } else {
            entries.remove(id);
            delete(recordFile(entry));
        }
    }

    private void tellAgent(Entry entry) {
        if (agent != null) agent.send(entry.status());
    }

    private void record(Entry entry, long startTicks) {
        try {
            ProcessRecord.append(recordFile(entry), entry.state, startTicks);
        } catch (IOException e) {
            Diagnostics.report("cannot record the state of " + entry.id, e);
        }
    }

    private void watch(Descriptor descriptor, Runnable action) throws IOException {
        epoll.add(descriptor);
        whenReadable.put(descriptor.number(), action);
    }

    private void unwatch(Descriptor descriptor) {
        epoll.remove(descriptor);
        whenReadable.remove(descriptor.number());
    }

    private synchronized long spawnCount() {
        return spawns;
    }

    private synchronized void awaitSpawnAfter(long seen) throws InterruptedException {
        while (spawns == seen) wait();
    }

    private Path recordFile(Entry entry) {
        return folder.resolve(entry.id + RECORD_SUFFIX);
    }

    private Path fifo(Entry entry, String stream) {
        return folder.resolve(entry.id + "." + stream);
    }

    private static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            Diagnostics.report("cannot delete " + file, e);
        }
    }
}
