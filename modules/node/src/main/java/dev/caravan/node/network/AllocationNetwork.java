package dev.caravan.node.network;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.TaskNetwork;
import dev.caravan.drivers.TaskOrigin;
import dev.caravan.integrations.cni.Attachment;
import dev.caravan.integrations.cni.CniResult;
import dev.caravan.linux.DurableFiles;
import dev.caravan.linux.Namespaces;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Network;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.node.environment.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One allocation's own network, from before its first task starts until after its last has ended. Safe for any thread.
 *
 * <p>What it takes to undo the network is stored before anything is made, so a crash at any point leaks nothing. A
 * namespace that a driver makes is held open here too, since plugins can undo their work only while it exists.
 */
public final class AllocationNetwork {
    private static final Logger LOG = LoggerFactory.getLogger(AllocationNetwork.class);
    /** Where {@code ip netns} looks. */
    static final Path NAMESPACES = Path.of("/run/netns");

    /**
     * @param attachment null in mode "none"
     * @param result null until the network is whole
     */
    record Stored(
            List<String> drivers,
            String hostname,
            @Nullable Attachment attachment,
            @Nullable CniResult result) {}

    private final Networks networks;
    private final Id id;
    private final Path file;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile @Nullable Stored stored;
    private volatile AllocReport.@Nullable NetworkStatus status;
    private boolean released;

    AllocationNetwork(Networks networks, Id id, Path file) {
        this.networks = networks;
        this.id = id;
        this.file = file;
    }

    /** The network block of a group that has a namespace of its own. */
    public static Optional<Network> wantedBy(TaskGroup group) {
        return group.networks().stream()
                .filter(network -> !network.usesHostNetwork())
                .findFirst();
    }

    /** Reads what an earlier agent stored. */
    public void recover() {
        try {
            remember(JsonCodec.read(Stored.class, Files.readAllBytes(file)));
        } catch (NoSuchFileException _) {
            // It has no network yet, or none any more.
        } catch (IOException | CodecException e) {
            LOG.warn("cannot read the network of allocation {} from {}: {}", id, file, e.getMessage());
        }
    }

    /** Null until the network is whole. It stays once the network is released. */
    public AllocReport.@Nullable NetworkStatus status() {
        return status;
    }

    /** What tasks join; null until the network is whole. */
    public TaskNetwork.@Nullable Shared shared() {
        Stored current = stored;
        AllocReport.NetworkStatus found = status;
        return current == null || found == null
                ? null
                : new TaskNetwork.Shared(namespace(), current.hostname(), found.address());
    }

    /** The resolver that the network's plugins offer. */
    public Optional<TaskNetwork.Dns> dns() {
        Optional<Stored> current = Optional.ofNullable(stored);
        return current.map(Stored::attachment)
                .flatMap(Redirection::dnsOf)
                .or(() -> current.map(Stored::result).flatMap(CniResult::dns));
    }

    /** Makes the network, unless it is there and whole. Call it before each launch, since a namespace can be lost. */
    public void ensure(Allocation allocation, Network wanted, Environment environment, TaskOrigin origin)
            throws IOException, DriverException, InterruptedException {
        lock.lockInterruptibly();
        try {
            if (released) throw new InterruptedException();
            var planned = new Stored(
                    allocation.group().tasks().stream()
                            .map(Task::driver)
                            .distinct()
                            .toList(),
                    environment.fill(wanted.hostname()),
                    networks.plan(allocation, wanted, environment).orElse(null),
                    null);
            Stored earlier = stored;
            if (earlier == null) store(planned);
            Optional<Path> ofDriver = namespaceOfDriver(planned, origin);
            if (earlier != null && earlier.result() != null && isIntact(ofDriver)) return;
            uninterrupted(() -> {
                if (earlier != null) detach(earlier);
                attach(planned, ofDriver);
            });
        } finally {
            lock.unlock();
        }
    }

    /** Takes the network down for good. What fails is logged, and tried again by the next call or the next agent. */
    public void release() {
        lock.lock();
        try {
            released = true;
            if (stored == null) recover();
            Stored current = stored;
            if (current == null) return;
            try {
                uninterrupted(() -> detach(current));
            } finally {
                for (Driver driver : driversOf(current)) driver.destroyNetwork(id.toString());
            }
            Files.deleteIfExists(file);
            stored = null;
        } catch (IOException | DriverException e) {
            LOG.warn("cannot take down the network of allocation {}: {}", id, e.getMessage());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            lock.unlock();
        }
    }

    private Optional<Path> namespaceOfDriver(Stored planned, TaskOrigin origin)
            throws DriverException, InterruptedException {
        for (Driver driver : driversOf(planned)) {
            Optional<Path> made = driver.createNetwork(origin, planned.hostname());
            if (made.isPresent()) return made;
        }
        return Optional.empty();
    }

    private boolean isIntact(Optional<Path> ofDriver) throws IOException {
        return Namespaces.isNamespace(namespace()) && Files.isSameFile(ofDriver.orElse(namespace()), namespace());
    }

    private void attach(Stored planned, Optional<Path> ofDriver) throws IOException, InterruptedException {
        store(planned);
        if (ofDriver.isPresent()) Namespaces.keep(ofDriver.get(), namespace());
        else Namespaces.createNetwork(namespace());
        networks.raiseLoopback(id, namespace());
        Attachment attachment = planned.attachment();
        CniResult result = attachment == null ? CniResult.NONE : networks.attach(attachment, namespace());
        store(new Stored(planned.drivers(), planned.hostname(), attachment, result));
    }

    private void detach(Stored current) throws IOException, InterruptedException {
        Path namespace = Namespaces.isNamespace(namespace()) ? namespace() : null;
        if (current.attachment() != null)
            networks.detach(current.attachment(), namespace, requireNonNullElse(current.result(), CniResult.NONE));
        // Only now: a plugin that failed needs the namespace when it is tried again.
        Namespaces.remove(namespace());
    }

    private List<Driver> driversOf(Stored current) {
        return current.drivers().stream()
                .flatMap(name -> Stream.ofNullable(networks.drivers().get(name)))
                .toList();
    }

    private Path namespace() {
        return NAMESPACES.resolve(id.toString());
    }

    private void store(Stored next) throws IOException {

        Files.createDirectories(file.getParent());
        // Synced, since an address that a plugin has booked on disk outlasts a power cut.
        DurableFiles.write(file, JsonCodec.write(next));
        remember(next);
    }

    private void remember(Stored next) {
        stored = next;
        status = next.result() == null ? null : statusOf(next.result().addresses());
    }

    private static AllocReport.NetworkStatus statusOf(List<CniResult.Address> addresses) {
        Function<Boolean, Optional<String>> first = ipv6 -> addresses.stream()
                .filter(address -> address.isIpv6() == ipv6)
                .map(CniResult.Address::address)
                .findFirst();
        return new AllocReport.NetworkStatus(
                addresses.isEmpty() ? "" : addresses.getFirst().device(),
                first.apply(false).or(() -> first.apply(true)).orElse(""),
                first.apply(true).orElse(""));
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    /** A plugin that is killed halfway may leave what no later call undoes, so a task's stop waits for it. */
    private static void uninterrupted(Work work) throws IOException {
        var done = new CompletableFuture<Boolean>();
        Thread.startVirtualThread(() -> {
            try {
                work.run();
                done.complete(true);
            } catch (IOException | InterruptedException | RuntimeException e) {
                done.completeExceptionally(e);
            }
        });
        try {
            done.join();
        } catch (CompletionException e) {
            throw new IOException(requireNonNullElse(e.getCause(), e).getMessage(), e);
        }
    }
}
