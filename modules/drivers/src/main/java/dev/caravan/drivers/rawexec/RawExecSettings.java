package dev.caravan.drivers.rawexec;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.drivers.process.Users;
import java.util.List;
import java.util.Map;

/** The operator's settings, from {@code plugin "raw_exec"}. */
record RawExecSettings(boolean enabled, boolean noCgroups, Users users, List<String> deniedVariables) {
    static RawExecSettings read(Map<String, Object> config, boolean enabledByDefault) throws DriverException {
        var options = new Options(config);
        var settings = new RawExecSettings(
                options.flag("enabled", enabledByDefault),
                options.flag("no_cgroups", false),
                Users.read(options),
                options.texts("denied_envvars"));
        options.finish("plugin \"raw_exec\"");
        return settings;
    }
}
