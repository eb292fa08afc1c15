package dev.caravan.drivers.docker;

import static java.util.Objects.requireNonNull;

import dev.caravan.drivers.CapabilityRequest;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.linux.Capabilities;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a task asks for that needs the operator's leave.
 *
 * @param modes the values of {@code pid_mode} and its like, by the option's name
 */
record Privileges(boolean privileged, CapabilityRequest capabilities, String runtime, Map<String, String> modes) {
    private static final Map<String, String> MODE_FIELDS =
            Map.of("ipc_mode", "IpcMode", "pid_mode", "PidMode", "userns_mode", "UsernsMode", "uts_mode", "UTSMode");
    private static final Capabilities ENGINE_DEFAULT = CapabilityRequest.USUAL.plus(Capabilities.of("net_raw"));

    static Privileges read(Options options) {
        var modes = new TreeMap<String, String>();
        MODE_FIELDS.keySet().forEach(option -> modes.put(option, options.text(option)));
        return new Privileges(
                options.flag("privileged", false), CapabilityRequest.read(options), options.text("runtime"), modes);
    }

    /** Fields of {@code HostConfig}. */
    Fields grant(DockerSettings settings) throws DriverException {
        if (privileged && !settings.allowPrivileged()) throw needsPrivileges("privileged mode");
        if (!runtime.isEmpty() && !settings.allowedRuntimes().contains(runtime)) {
            throw DriverException.permanent(
                    "this node's allow_runtimes does not allow the runtime \"" + runtime + "\"");
        }
        var host = new Fields().put("Privileged", privileged).put("Runtime", runtime);
        for (Map.Entry<String, String> mode : modes.entrySet()) {
            boolean reachesOut =
                    mode.getValue().equals("host") || mode.getValue().startsWith("container:");
            if (reachesOut && !settings.allowPrivileged()) {
                throw needsPrivileges(mode.getKey() + " \"" + mode.getValue() + "\"");
            }
            host.put(requireNonNull(MODE_FIELDS.get(mode.getKey())), mode.getValue());
        }
        Capabilities granted = capabilities.grant(ENGINE_DEFAULT, settings.allowedCapabilities());
        // An engine refuses to add by name a capability that its kernel lacks.
        if (capabilities.added().equals(Capabilities.ALL)) {
            return host.put("CapAdd", List.of("ALL")).put("CapDrop", names(Capabilities.ALL.minus(granted)));
        }
        return host.put("CapAdd", names(granted.minus(ENGINE_DEFAULT)))
                .put("CapDrop", names(ENGINE_DEFAULT.minus(granted)));
    }

    private static List<String> names(Capabilities capabilities) {
        return capabilities.names().stream()
                .map(name -> name.toUpperCase(Locale.ROOT))
                .toList();
    }

    private static DriverException needsPrivileges(String what) {
        return DriverException.permanent(
                what + " is disabled on this node; the docker plugin's allow_privileged enables it");
    }
}
