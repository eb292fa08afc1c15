package dev.caravan.drivers.docker;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.model.codec.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A docker task's {@code config} block. Options that the engine takes as they are, whatever the node and the operator
 * say, are already in the engine's terms.
 *
 * @param container fields of the container's configuration
 * @param host fields of its {@code HostConfig}
 * @param logging null for the operator's
 */
record DockerConfig(
        ImageSource image,
        Fields container,
        Fields host,
        Map<String, String> labels,
        Privileges privileges,
        Limits limits,
        Networking networking,
        Volumes volumes,
        @Nullable LogDriver logging,
        boolean terminal,
        int containerExistsAttempts) {
    private static final Pattern ULIMIT = Pattern.compile("(-?[0-9]{1,18})(?::(-?[0-9]{1,18}))?");

    static DockerConfig read(Map<String, Object> block) throws DriverException {
        var options = new Options(block);
        var config = new DockerConfig(
                ImageSource.read(options),
                container(options),
                host(options),
                options.textMap("labels"),
                Privileges.read(options),
                Limits.read(options),
                Networking.read(options),
                Volumes.read(options),
                LogDriver.read(options.block("logging")).orElse(null),
                options.flag("tty", false),
                options.number("container_exists_attempts", 0));
        options.finish("docker config");
        return config;
    }

    private static Fields container(Options options) {
        var command = new ArrayList<>(options.texts("args"));
        String program = options.text("command");
        if (!program.isEmpty()) command.addFirst(program);
        boolean unchecked = options.block("healthchecks").flag("disable", false);
        return new Fields()
                .put("Cmd", command)
                .put("Entrypoint", options.texts("entrypoint"))
                .put("WorkingDir", options.text("work_dir"))
                .put("Hostname", options.text("hostname"))
                .put("OpenStdin", options.flag("interactive", false))
                .put("Healthcheck", unchecked ? Map.of("Test", List.of("NONE")) : Map.of());
    }

    private static Fields host(Options options) {
        return new Fields()
                .put("CgroupnsMode", options.text("cgroupns"))
                .put(
                        "Devices",
                        options.blocks("devices").stream()
                                .map(DockerConfig::device)
                                .toList())
                .put("GroupAdd", options.texts("group_add"))
                .put("Init", options.flag("init", false))
                .put("Isolation", options.text("isolation"))
                .put("IpcMode", options.text("ipc_mode"))
                .put("PidMode", options.text("pid_mode"))
                .put("UsernsMode", options.text("userns_mode"))
                .put("UTSMode", options.text("uts_mode"))
                .put("ReadonlyRootfs", options.flag("readonly_rootfs", false))
                .put("SecurityOpt", options.texts("security_opt"))
                .put("ShmSize", options.size("shm_size"))
                .put("StorageOpt", options.textMap("storage_opt"))
                .put("Sysctls", options.textMap("sysctl"))
                .put("Ulimits", ulimits(options));
    }

    private static Map<String, String> device(Options device) {
        String path = device.requiredText("host_path");
        String permissions = device.text("cgroup_permissions", "rwm");
        if (!permissions.matches("[rwm]{1,3}")) device.reject("cgroup_permissions", "may hold only r, w and m");
        return Map.of(
                "PathOnHost", path,
                "PathInContainer", device.text("container_path", path),
                "CgroupPermissions", permissions);
    }

    private static List<Map<String, Object>> ulimits(Options options) {
        var limits = new ArrayList<Map<String, Object>>();
        options.textMap("ulimit").forEach((name, text) -> {
            Matcher value = ULIMIT.matcher(text);
            if (value.matches()) {
                long hard = Long.parseLong(requireNonNullElse(value.group(2), value.group(1)));
                limits.add(Map.of("Name", name, "Soft", Long.parseLong(value.group(1)), "Hard", hard));
            } else {
                options.reject("ulimit", "gives " + name + " as \"" + text + "\", and not as LIMIT or SOFT:HARD");
            }
        });
        return limits;
    }
}
