package dev.caravan.linux;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The namespaces of a task, held open for a process to be launched into. They last only as long as this or a process
 * in them does, so no crash leaves a mount behind.
 */
public final class Sandbox implements AutoCloseable {
    private static final Capabilities NEEDED =
            Capabilities.of("chown dac_override fowner mknod setgid setpcap setuid sys_admin sys_chroot sys_ptrace");

    private final Descriptors held;
    private final List<Descriptor> namespaces;
    private final ForeignRoot root;
    private final Isolation.@Nullable NewRoot newRoot;

    private Sandbox(
            Descriptors held, List<Descriptor> namespaces, ForeignRoot root, Isolation.@Nullable NewRoot newRoot) {
        this.held = held;
        this.namespaces = namespaces;
        this.root = root;
        this.newRoot = newRoot;
    }

    /** Why this process cannot make sandboxes, if it cannot. */
    public static Optional<String> obstacle() {
        if (Account.currentUid() != 0) return Optional.of("the agent must run as root");
        Capabilities missing = NEEDED.minus(Capabilities.held());
        if (!missing.isEmpty())
            return Optional.of("the agent lacks the capabilities " + String.join(", ", missing.names()));
        if (!MountTree.isSupported()) return Optional.of("it needs Linux 5.12 or later");
        if (Children.list().isEmpty()) return Optional.of("the kernel was built without CONFIG_PROC_CHILDREN");
        return RootSwitch.mountProgram().isEmpty()
                ? Optional.of("this machine has no mount program")
                : Optional.empty();
    }

    /** Makes a new sandbox, for its first process. */
    public static Sandbox create(SandboxPlan plan) throws IOException {
        var held = new Descriptors();
        try {
            return Namespaces.onSpareThread(() -> {
                Path network = plan.network();
                if (network != null) Namespaces.join(List.of(held.add(Descriptor.readOnly(network))));
                Libc.call(
                        "make the task's namespaces",
                        "unshare",
                        Namespaces.MOUNT | (plan.ownIpc() ? Namespaces.IPC : 0));
                var root = new ForeignRoot(held.add(SandboxMounts.assemble(plan)));
                List<Descriptor> namespaces = hold(held, Path.of("/proc/thread-self/ns"), "net", "ipc", "mnt");
                return new Sandbox(held, namespaces, root, new Isolation.NewRoot(plan.root(), plan.ownPids()));
            });
        } catch (IOException e) {
            held.close();
            throw e;
        }
    }

    /** The sandbox that a process runs in, for a further one. */
    public static Sandbox around(int pid) throws IOException {
        var held = new Descriptors();
        try {
            List<Descriptor> namespaces = hold(held, ProcessInfo.file(pid, "ns"), "net", "ipc", "pid", "mnt");
            return new Sandbox(
                    held,
                    namespaces,
                    new ForeignRoot(held.add(ForeignRoot.of(pid).top())),
                    null);
        } catch (IOException e) {
            held.close();
            throw e;
        }
    }

    /** It is closed with the sandbox. */
    public ForeignRoot root() {
        return root;
    }

    /** How to launch a process into it, for as long as it is open. */
    public Isolation isolation(Capabilities capabilities) {
        return new Isolation(namespaces.stream().map(Descriptor::pathForOthers).toList(), newRoot, capabilities);
    }

    @Override
    public void close() {
        held.close();
    }

    private static List<Descriptor> hold(Descriptors held, Path folder, String... kinds) throws IOException {
        var namespaces = new ArrayList<Descriptor>();
        for (String kind : kinds) namespaces.add(held.add(Descriptor.readOnly(folder.resolve(kind))));
        return namespaces;
    }
}
