package dev.caravan.linux;

import static dev.caravan.linux.MountTree.NO_DEVICES;
import static dev.caravan.linux.MountTree.NO_PROGRAMS;
import static dev.caravan.linux.MountTree.NO_SETUID;
import static dev.caravan.linux.MountTree.READ_ONLY;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Mounts a sandbox's files, on a thread that has a mount namespace of its own.
 *
 * <p>The task's folder may hold whatever an earlier run left, so every path in it goes through a {@link ForeignRoot}.
 * A task may make device files, so they work only in /dev, which it cannot write to.
 */
final class SandboxMounts {
    /** Holds what the task has written over the host's folders. The task itself sees it empty. */
    private static final Path LAYERS = Path.of("/.layers");

    private static final int INERT = NO_SETUID | NO_DEVICES | NO_PROGRAMS;
    private static final int CHARACTER_DEVICE = 0020000;
    private static final int MODE_DEVICE = 0666;
    private static final int MODE_FILE = 0644;
    /** Major and minor numbers, a byte each. */
    private static final Map<String, Integer> DEVICES =
            Map.of("null", 0x103, "zero", 0x105, "full", 0x107, "random", 0x108, "urandom", 0x109, "tty", 0x500);

    private static final Map<String, String> DEVICE_LINKS = Map.of(
            "fd", "/proc/self/fd",
            "stdin", "/proc/self/fd/0",
            "stdout", "/proc/self/fd/1",
            "stderr", "/proc/self/fd/2",
            "ptmx", "pts/ptmx");

    /** The task's folder as it is on disk. */
    private final ForeignRoot bare;
    /** The same with our mounts on it. */
    private final ForeignRoot root;

    private SandboxMounts(ForeignRoot bare, ForeignRoot root) {
        this.bare = bare;
        this.root = root;
    }

    /** Returns the new root. */
    static Descriptor assemble(SandboxPlan plan) throws IOException {
        Mounts.stopPropagating();
        try (var bare = new ForeignRoot(Descriptor.folder(plan.root()));
                MountTree top = MountTree.copyOf(bare.top().path(), true)) {
            top.restrict(NO_DEVICES).attachAt(bare.top());
            new SandboxMounts(bare, new ForeignRoot(top.top())).fill(plan);
            if (plan.onRamdisk()) Mounts.stackRoot();
            return Descriptor.reference(top.top().path());
        }
    }

    private void fill(SandboxPlan plan) throws IOException {
        // These come first, so that nothing else can stand in for the two folders.
        attachPlainly(MountTree.create("tmpfs", "mode=0555"), INERT | READ_ONLY, Path.of("/proc"));
        attachPlainly(MountTree.create("tmpfs", "mode=0555"), INERT | READ_ONLY, LAYERS);
        attachPlainly(MountTree.create("sysfs"), INERT | READ_ONLY, Path.of("/sys"));
        mountDevices();
        for (SandboxPlan.Copy copy : plan.copies()) mountCopy(copy);
        for (Map.Entry<Path, String> file : plan.files().entrySet()) mountFile(file.getKey(), file.getValue());
        for (SandboxPlan.Share share : plan.shares()) {
            try (MountTree tree = MountTree.copyOf(share.source(), true)) {
                if (!share.followsHost()) tree.makePrivate();
                attach(tree.restrict(NO_DEVICES | (share.readOnly() ? READ_ONLY : 0)), share.target());
            }
        }
    }

    private void mountDevices() throws IOException {
        try (MountTree dev = MountTree.create("tmpfs", "mode=0755");
                Descriptor place = root.plainFolder(Path.of("/dev"));
                var arena = Arena.ofConfined()) {
            Path folder = dev.top().path();
            for (Map.Entry<String, Integer> device : DEVICES.entrySet()) {
                long name = Libc.string(arena, device.getKey());
                Libc.call(
                        "make /dev/" + device.getKey(),
                        "syscall",
                        Architecture.SYS_MKNODAT,
                        dev.top().number(),
                        name,
                        CHARACTER_DEVICE,
                        device.getValue());
                Libc.call(
                        "open up /dev/" + device.getKey(), "fchmodat", dev.top().number(), name, MODE_DEVICE);
            }
            for (Map.Entry<String, String> link : DEVICE_LINKS.entrySet()) {
                Files.createSymbolicLink(folder.resolve(link.getKey()), Path.of(link.getValue()));
            }
            for (String name : List.of("pts", "shm")) Files.createDirectory(folder.resolve(name));
            dev.restrict(NO_SETUID | NO_PROGRAMS | READ_ONLY).attachAt(place);
        }
        attachPlainly(
                MountTree.create("devpts", "ptmxmode=0666", "mode=0620"), NO_SETUID | NO_PROGRAMS, Path.of("/dev/pts"));
        attachPlainly(MountTree.create("tmpfs", "mode=1777", "size=64m"), INERT, Path.of("/dev/shm"));
    }

    private void mountCopy(SandboxPlan.Copy copy) throws IOException {
        Optional<MountTree> overlay = Files.isDirectory(copy.source()) ? overlay(copy) : Optional.empty();
        try (MountTree tree = overlay.isPresent() ? overlay.get() : MountTree.copyOf(copy.source(), false)) {
            attach(tree.makePrivate().restrict(NO_DEVICES | (overlay.isPresent() ? 0 : READ_ONLY)), copy.target());
        }
    }

    /**
     * The host's folder, under what the task's folder has at that path, under what the task writes. Nothing if the
     * file systems do not allow it, as when the task's folder is itself on an overlay.
     */
    private Optional<MountTree> overlay(SandboxPlan.Copy copy) throws IOException {
        Path layer = LAYERS.resolve(URLEncoder.encode(copy.target().toString(), UTF_8));
        try (var opened = new Descriptors()) {
            Descriptor host = opened.add(Descriptor.reference(copy.source()));
            Descriptor upper = opened.add(bare.plainFolder(layer.resolve("upper")));
            Descriptor work = opened.add(bare.plainFolder(layer.resolve("work")));
            upper.setMode((Integer) Files.getAttribute(host.path(), "unix:mode"));
            forgetEarlierRun(layer.resolve("work"));
            String own = bare.existingPlainFolder(copy.target())
                    .map(found -> opened.add(found).path() + ":")
                    .orElse("");
            try {
                // Unless it is volatile, the end of the task would wait for the whole disk to be synced.
                return Optional.of(MountTree.create(
                        "overlay",
                        "lowerdir=" + own + host.path(),
                        "upperdir=" + upper.path(),
                        "workdir=" + work.path(),
                        "index=off",
                        "volatile"));
            } catch (SystemCallException _) {
                return Optional.empty();
            }
        }
    }

    /** A volatile overlay leaves a mark that keeps its folders from being used again. */
    private void forgetEarlierRun(Path work) throws IOException {
        Optional<Descriptor> found = bare.existingPlainFolder(work.resolve("work/incompat"));
        if (found.isEmpty()) return;
        try (Descriptor marks = found.get();
                Descriptor mark = bare.plainFolder(work.resolve("work/incompat/volatile"))) {
            Files.deleteIfExists(mark.path().resolve("dirty"));
            Files.delete(marks.path().resolve("volatile"));
        }
    }

    private void mountFile(Path target, String text) throws IOException {
        try (Descriptor folder = bare.plainFolder(LAYERS)) {
            Path source = folder.path().resolve(URLEncoder.encode(target.toString(), UTF_8) + ".text");
            Files.deleteIfExists(source);
            try (Descriptor file = Descriptor.createPrivate(source);
                    MountTree tree = MountTree.copyOf(file.path(), false)) {
                Files.writeString(file.path(), text);
                file.setMode(MODE_FILE);
                attach(tree.restrict(INERT), target);
            }
        }
    }

    private void attach(MountTree tree, Path target) throws IOException {
        try (Descriptor place = Files.isDirectory(tree.top().path()) ? root.folder(target) : root.file(target)) {
            // The next steps go by path, and must find the root and /proc that we made.
            if (Files.isSameFile(place.path(), root.top().path())) throw new IOException("it is the task's root");
            tree.attachAt(place);
        } catch (IOException e) {
            throw new IOException("cannot mount " + target + " in the task: " + e.getMessage(), e);
        }
    }

    private void attachPlainly(MountTree tree, int restrictions, Path target) throws IOException {
        try (tree;
                Descriptor place = root.plainFolder(target)) {
            tree.restrict(restrictions).attachAt(place);
        }
    }
}
