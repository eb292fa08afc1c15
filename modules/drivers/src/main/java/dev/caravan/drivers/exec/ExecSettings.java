package dev.caravan.drivers.exec;

import dev.caravan.drivers.CapabilityRequest;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.drivers.process.Users;
import dev.caravan.linux.Capabilities;
import java.util.Map;

/** The operator's settings, from {@code plugin "exec"} or {@code plugin "java"}. */
record ExecSettings(
        boolean ownPids, boolean ownIpc, boolean noPivotRoot, Capabilities allowedCapabilities, Users users) {
    static ExecSettings read(String driver, Map<String, Object> config) throws DriverException {
        var options = new Options(config);
        var settings = new ExecSettings(
                isPrivate(options, "default_pid_mode", true),
                isPrivate(options, "default_ipc_mode", true),
                options.flag("no_pivot_root", false),
                CapabilityRequest.readAllowed(options),
                Users.read(options));
        options.finish("plugin \"" + driver + "\"");
        return settings;
    }

    static boolean isPrivate(Options options, String name, boolean fallback) {
        String mode = options.text(name, fallback ? "private" : "host");
        if (!mode.equals("private") && !mode.equals("host")) options.reject(name, "must be \"private\" or \"host\"");
        return !mode.equals("host");
    }
}
