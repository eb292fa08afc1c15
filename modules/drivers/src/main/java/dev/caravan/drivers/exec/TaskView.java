package dev.caravan.drivers.exec;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Mount;
import dev.caravan.drivers.NetworkFiles;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskNetwork;
import dev.caravan.linux.ForeignRoot;
import dev.caravan.linux.KernelFiles;
import dev.caravan.linux.SandboxPlan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Works out what a task in a sandbox sees of the host. */
final class TaskView {
    private static final Path ROOT = Path.of("/");
    private static final Path ETC = Path.of("/etc");
    private static final Path RESOLVER = ETC.resolve("resolv.conf");
    private static final List<String> USUAL_FOLDERS = List.of(
            "/bin", "/etc", "/lib", "/lib32", "/lib64", "/run/resolvconf", "/run/systemd/resolve", "/sbin", "/usr");

    private TaskView() {}

    /** Those that exist, outer ones first. */
    static List<SandboxPlan.Copy> copies(Map<String, String> chrootEnv, List<Path> needed) {
        var copies = new ArrayList<SandboxPlan.Copy>();
        chrootEnv.forEach((source, target) -> copies.add(new SandboxPlan.Copy(Path.of(source), inside(target))));
        if (copies.isEmpty())
            USUAL_FOLDERS.forEach(folder -> copies.add(new SandboxPlan.Copy(Path.of(folder), Path.of(folder))));
        for (Path folder : needed) {
            if (copies.stream()
                    .noneMatch(copy -> copy.source().equals(copy.target()) && folder.startsWith(copy.target()))) {
                copies.add(new SandboxPlan.Copy(folder, folder));
            }
        }
        return copies.stream()
                .filter(copy -> Files.exists(copy.source()))
                .sorted(Comparator.comparing(SandboxPlan.Copy::target))
                .toList();
    }

    /** The host's own two are often links or mounts, which an overlay of /etc does not bring along. */
    static Map<Path, String> files(TaskLaunch task, List<SandboxPlan.Copy> copies) {
        var files = new TreeMap<Path, String>();
        if (copies.contains(new SandboxPlan.Copy(ETC, ETC))) {
            for (Path file : List.of(RESOLVER, ETC.resolve("hosts"))) {
                boolean provided =
                        Path.of(task.taskFolder() + file.toString()).toFile().length() > 0;
                boolean replaced =
                        copies.stream().anyMatch(copy -> copy.target().equals(file));
                if (!provided && !replaced) KernelFiles.read(file).ifPresent(text -> files.put(file, text + "\n"));
            }
        }
        TaskNetwork.Dns dns = task.network().dns();
        if (dns != null) files.put(RESOLVER, NetworkFiles.resolver(dns, KernelFiles.lines(RESOLVER)));
        return files;
    }

    static List<SandboxPlan.Share> shares(TaskLaunch task) throws DriverException {
        var shares =
                new ArrayList<>(List.of(new SandboxPlan.Share(task.sharedFolder(), inside("alloc"), false, false)));
        for (Mount mount : task.mounts()) {
            if (mount.propagation() == Mount.Propagation.BIDIRECTIONAL) {
                throw DriverException.permanent("the volume at " + mount.target()
                        + " asks for bidirectional propagation, which only docker offers");
            }
            boolean followsHost = mount.propagation() == Mount.Propagation.HOST_TO_TASK;
            shares.add(new SandboxPlan.Share(mount.source(), inside(mount.target()), mount.readOnly(), followsHost));
        }
        shares.sort(Comparator.comparing(SandboxPlan.Share::target));
        return shares;
    }

    /** Looks in local/, the task's folder, its volumes, the usual folders of programs, and the task's {@code PATH}. */
    static Path program(String command, ForeignRoot root, TaskLaunch task, String searchPath) throws DriverException {
        var folders = new ArrayList<>(List.of("/local", "/"));
        task.mounts().forEach(mount -> folders.add(mount.target()));
        if (!command.contains("/")) {
            folders.addAll(List.of("/usr/local/bin", "/usr/bin", "/bin"));
            folders.addAll(List.of(searchPath.split(":", -1)));
        }
        return folders.stream()
                .filter(_ -> command.indexOf(0) < 0)
                .map(folder -> inside(folder + "/" + command))
                .filter(root::offersProgram)
                .findFirst()
                .orElseThrow(() -> DriverException.permanent("binary \"" + command
                        + "\" could not be found in the task's folder, its volumes or chroot_env"));
    }

    private static Path inside(String path) {
        return ROOT.resolve(path).normalize();
    }
}
