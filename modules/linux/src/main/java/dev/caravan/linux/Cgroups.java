package dev.caravan.linux;

import static dev.caravan.linux.CgroupLimits.MAX_SHARES;
import static dev.caravan.linux.CgroupLimits.MIN_SHARES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The part of the machine's cgroup tree, of version 1 or 2, in which tasks get their cgroups. */
public final class Cgroups {
    /** Where every distribution mounts cgroups. */
    public static final Path MOUNT = Path.of("/sys/fs/cgroup");

    private static final List<String> CONTROLLERS = List.of("memory", "cpu", "cpuset");

    private final Path mount;
    private final String parent;
    private final boolean unified;

    private Cgroups(Path mount, String parent) {
        this.mount = mount;
        this.parent = parent;
        this.unified = version(mount) == 2;
    }

    /** 1 or 2, or 0 if no cgroups are mounted there. */
    public static int version(Path mount) {
        if (Files.exists(mount.resolve("cgroup.controllers"))) return 2;
        return Files.exists(mount.resolve("memory/tasks")) ? 1 : 0;
    }

    /** Prepares the cgroup {@code parent}. Fails, saying why, where this process may not make cgroups. */
    public static Cgroups open(Path mount, String parent) throws IOException {
        if (version(mount) == 0) throw new IOException("no cgroups are mounted at " + mount);
        var cgroups = new Cgroups(mount, parent.replaceFirst("^/+", ""));
        if (cgroups.unified) cgroups.delegateControllers();
        else cgroups.makeV1Parents();
        return cgroups;
    }

    /** The cgroup with this name, whether or not it exists. */
    public Cgroup named(String name) {
        if (unified) return new Cgroup(List.of(mount.resolve(parent).resolve(name)));
        return new Cgroup(CONTROLLERS.stream()
                .map(controller -> v1Parent(controller).resolve(name))
                .toList());
    }

    /** Makes a cgroup with these limits, and returns its folders for a process to join. */
    public List<Path> create(String name, CgroupLimits limits) throws IOException {
        return unified ? createV2(name, limits) : createV1(name, limits);
    }

    private void delegateControllers() throws IOException {
        Path folder = mount;
        for (Path part : Path.of(parent)) {
            enableControllers(folder);
            folder = Files.createDirectories(folder.resolve(part));
        }
        enableControllers(folder);
        if (!controllers(folder).contains("memory")) throw new IOException(folder + " has no memory controller");
    }

    private static List<String> controllers(Path folder) {
        return KernelFiles.words(
                KernelFiles.read(folder.resolve("cgroup.controllers")).orElse(""));
    }

    private static void enableControllers(Path folder) throws IOException {
        List<String> offered = controllers(folder);
        String wanted =
                CONTROLLERS.stream().filter(offered::contains).map("+"::concat).collect(Collectors.joining(" "));
        KernelFiles.write(folder.resolve("cgroup.subtree_control"), wanted);
    }

    private void makeV1Parents() throws IOException {
        for (String controller : CONTROLLERS) {
            Path folder = mount.resolve(controller);
            if (!Files.isDirectory(folder)) continue;
            for (Path part : Path.of(parent)) {
                Path child = Files.createDirectories(folder.resolve(part));
                if (controller.equals("cpuset")) inheritCpuset(folder, child);
                folder = child;
            }
            if (!Files.isWritable(folder)) throw new IOException(folder + " is not writable");
        }
    }

    /** A new v1 cpuset has no CPUs and no memory, and takes no process until it has both. */
    private static void inheritCpuset(Path from, Path to) throws IOException {
        for (String file : List.of("cpuset.cpus", "cpuset.mems")) {
            if (KernelFiles.read(to.resolve(file)).orElse("").isEmpty()) {
                KernelFiles.write(
                        to.resolve(file), KernelFiles.read(from.resolve(file)).orElse(""));
            }
        }
    }

    private List<Path> createV2(String name, CgroupLimits limits) throws IOException {
        Path folder = Files.createDirectories(mount.resolve(parent).resolve(name));
        if (limits.memoryBytes() > 0) {
            setIfOffered(folder, "memory.max", limits.memoryBytes());
            setIfOffered(folder, "memory.swap.max", 0);
        }
        if (limits.reservedMemoryBytes() > 0) setIfOffered(folder, "memory.low", limits.reservedMemoryBytes());
        setIfOffered(
                folder, "cpu.weight", 1 + (limits.boundedShares() - MIN_SHARES) * 9999L / (MAX_SHARES - MIN_SHARES));
        if (!limits.cores().isEmpty()) KernelFiles.write(folder.resolve("cpuset.cpus"), cores(limits));
        return List.of(folder);
    }

    private List<Path> createV1(String name, CgroupLimits limits) throws IOException {
        Path memory = Files.createDirectories(v1Parent("memory").resolve(name));
        var folders = new ArrayList<>(List.of(memory));
        if (limits.memoryBytes() > 0) {
            KernelFiles.write(memory.resolve("memory.limit_in_bytes"), limits.memoryBytes());
            setIfOffered(memory, "memory.swappiness", 0);
        }
        if (limits.reservedMemoryBytes() > 0) {
            setIfOffered(memory, "memory.soft_limit_in_bytes", limits.reservedMemoryBytes());
        }
        if (Files.isDirectory(v1Parent("cpu"))) {
            Path cpu = Files.createDirectories(v1Parent("cpu").resolve(name));
            setIfOffered(cpu, "cpu.shares", limits.boundedShares());
            folders.add(cpu);
        }
        if (!limits.cores().isEmpty()) {
            Path cpuset = Files.createDirectories(v1Parent("cpuset").resolve(name));
            KernelFiles.write(cpuset.resolve("cpuset.cpus"), cores(limits));
            inheritCpuset(v1Parent("cpuset"), cpuset);
            folders.add(cpuset);
        }
        return folders;
    }

    private Path v1Parent(String controller) {
        return mount.resolve(controller).resolve(parent);
    }

    private static void setIfOffered(Path folder, String file, long value) throws IOException {
        if (Files.exists(folder.resolve(file))) KernelFiles.write(folder.resolve(file), value);
    }

    private static String cores(CgroupLimits limits) {
        return limits.cores().stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
