package dev.caravan.drivers.docker;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Mount;
import dev.caravan.drivers.NetworkFiles;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskNetwork;
import dev.caravan.linux.KernelFiles;
import dev.caravan.model.Id;
import dev.caravan.model.codec.Fields;
import dev.caravan.supervisor.LogSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Describes a task's container to the engine, within what the operator allows. */
record ContainerPlan(TaskLaunch task, DockerConfig config, DockerSettings settings, Ledger ledger) {
    private static final Path RESOLVER = Path.of("/etc/resolv.conf");
    private static final Pattern FIT_NAME = Pattern.compile("[a-zA-Z0-9][a-zA-Z0-9_.-]*");

    /** The name of the container that holds an allocation's network namespace. */
    static String infraName(String allocationId) {
        return "nomad_init_" + allocationId;
    }

    String name() {
        String name = task.origin().taskName();
        if (!FIT_NAME.matcher(name).matches()) {
            name = Id.hashOf(name).shortForm() + "_" + name.replaceAll("[^a-zA-Z0-9_.-]", "_");
        }
        return name + "-" + task.origin().allocationId();
    }

    /** Fails if the task asks for what it cannot have. It writes nothing, so it can come before a long pull. */
    void check() throws DriverException {
        hostConfig(List.of());
        config.networking().published(task.network());
    }

    /** The body of the request that creates the container. It writes the files that this mounts. */
    Fields describe() throws DriverException, IOException {
        var labels = new TreeMap<>(config.labels());
        labels.putAll(Labels.of(task.origin(), settings.extraLabels(), ledger, task.id()));
        Fields container = new Fields()
                .putAll(config.container())
                .put("Image", config.image().name().toString())
                .put("User", task.user())
                .put("Tty", config.terminal())
                .put("Env", environment())
                .put("Labels", labels);
        Fields host = hostConfig(networkFiles());
        if (config.networking().joined(task.network()).isPresent()) {
            host.put("NetworkMode", "container:" + infraName(task.origin().allocationId()));
        } else {
            config.networking().describeOwn(task.network(), container, host);
        }
        return container.put("HostConfig", host);
    }

    Ledger.Run run(String containerId) throws DriverException {
        var ports = new TreeMap<String, Integer>();
        config.networking()
                .published(task.network())
                .forEach(each -> ports.put(each.port().label(), each.inside()));
        LogSettings logs = task.logs();
        boolean ipv6 = config.networking().advertiseIpv6();
        if (logs == null || !settings.collectLogs()) {
            return new Ledger.Run(containerId, config.terminal(), "", "", 0, 0, ports, ipv6);
        }
        return new Ledger.Run(
                containerId,
                config.terminal(),
                logs.folder().toString(),
                logs.name(),
                logs.maxFiles(),
                logs.maxFileBytes(),
                ports,
                ipv6);
    }

    private Fields hostConfig(List<Mount> files) throws DriverException {
        LogDriver logging = requireNonNullElse(config.logging(), settings.logging());
        List<Mount> granted =
                Stream.concat(task.mounts().stream(), files.stream()).toList();
        return new Fields()
                .putAll(config.host())
                .putAll(config.privileges().grant(settings))
                .putAll(config.limits().apply(task, settings))
                .putAll(config.volumes().attach(task, granted, settings))
                .put("LogConfig", Map.of("Type", logging.type(), "Config", logging.config()));
    }

    private List<String> environment() {
        var variables = new TreeMap<>(task.environment());
        config.networking()
                .portMap()
                .forEach((label, port) ->
                        variables.put("NOMAD_PORT_" + label.replaceAll("[^a-zA-Z0-9_.]", "_"), port.toString()));
        return variables.entrySet().stream()
                .map(pair -> pair.getKey() + "=" + pair.getValue())
                .toList();
    }

    /** The engine knows nothing of the group's network, so we write the files that describe it. */
    private List<Mount> networkFiles() throws IOException {
        var files = new ArrayList<Mount>();
        Networking networking = config.networking();
        Optional<TaskNetwork.Shared> shared = networking.joined(task.network());
        TaskNetwork.Dns dns = task.network().dns();
        boolean ownDns = !networking.dns().equals(new TaskNetwork.Dns(List.of(), List.of(), List.of()));
        if (ownDns) dns = shared.isPresent() ? networking.dns() : null;
        if (dns != null) addFile(files, RESOLVER, NetworkFiles.resolver(dns, KernelFiles.lines(RESOLVER)));
        if (shared.isPresent()) {
            String hostname =
                    infraHostname(task.origin().allocationId(), shared.get().hostname());
            addFile(
                    files,
                    Path.of("/etc/hosts"),
                    NetworkFiles.hosts(shared.get().address(), hostname, networking.extraHosts()));
        }
        return files;
    }

    /** What the containers of an allocation with a network of its own call themselves. */
    static String infraHostname(String allocationId, String chosen) {
        return chosen.isEmpty() ? allocationId.replaceFirst("-.*", "") : chosen;
    }

    private void addFile(List<Mount> files, Path target, String text) throws IOException {
        if (config.volumes().covers(target.toString())) return;
        Path file = Files.writeString(ledger.open(task.id()).resolve(target.getFileName()), text);
        Files.setAttribute(file, "unix:mode", 0644);
        files.add(new Mount(file, target.toString(), false, Mount.Propagation.PRIVATE, settings.selinuxLabel()));
    }
}
