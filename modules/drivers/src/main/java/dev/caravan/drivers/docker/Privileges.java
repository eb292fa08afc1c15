package dev.caravan.drivers.docker;

import dev.caravan.drivers.CapabilityRequest;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.linux.Capabilities;
import dev.caravan.model.codec.Fields;
import java.util.List;
import java.util.Locale;

/** What a task asks for that needs the operator's leave. */
record Privileges(boolean privileged, CapabilityRequest capabilities, String runtime) {
    private static final Capabilities ENGINE_DEFAULT = CapabilityRequest.USUAL.plus(Capabilities.of("net_raw"));

    static Privileges read(Options options) {
        return new Privileges(
                options.flag("privileged", false), CapabilityRequest.read(options), options.text("runtime"));
    }

    /** Fields of {@code HostConfig}. */
    Fields grant(DockerSettings settings) throws DriverException {
        if (privileged && !settings.allowPrivileged()) {
            throw DriverException.permanent(
                    "privileged mode is disabled on this node; the docker plugin's allow_privileged enables it");
        }
        if (!runtime.isEmpty() && !settings.allowedRuntimes().contains(runtime)) {
            throw DriverException.permanent(
                    "this node's allow_runtimes does not allow the runtime \"" + runtime + "\"");
        }
        var host = new Fields().put("Privileged", privileged).put("Runtime", runtime);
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
}
