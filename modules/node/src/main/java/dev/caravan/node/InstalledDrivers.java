package dev.caravan.node;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.DriverProvider;
import dev.caravan.linux.Cgroups;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.supervisor.Supervisor;
import java.io.IOException;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the drivers that are on the class path and that the operator allows. */
final class InstalledDrivers {
    private static final Logger LOG = LoggerFactory.getLogger(InstalledDrivers.class);

    private InstalledDrivers() {}

    static Map<String, Driver> load(NodeConfig config, Supervisor supervisor) throws IOException {
        var context = new DriverContext(
                supervisor,
                cgroups(config),
                config.stateFolder().resolve("drivers"),
                config.chrootEnv(),
                config.options(),
                config.devMode());

        var unknown = new TreeSet<>(config.plugins().keySet());
        var drivers = new TreeMap<String, Driver>();
        for (DriverProvider provider : ServiceLoader.load(DriverProvider.class)) {
            String name = provider.name();
            unknown.remove(name);
            if (!config.allows("driver", name)) continue;
            try {
                drivers.put(name, provider.create(settings(name, config), context));
            } catch (DriverException e) {
                throw new IOException(e.getMessage(), e);
            }
        }
        unknown.forEach(name -> LOG.warn("plugin \"{}\" is configured, but Caravan has no such driver", name));
        return drivers;
    }

    /** Older configurations enable a driver with an option. */
    private static Map<String, Object> settings(String name, NodeConfig config) {
        var settings = new TreeMap<>(config.plugins().getOrDefault(name, Map.of()));
        String enable = config.options().get("driver." + name + ".enable");
        if (enable != null) settings.putIfAbsent("enabled", enable);
        return settings;
    }

    private static @Nullable Cgroups cgroups(NodeConfig config) {
        if (config.cgroupParent().isEmpty()) return null;
        try {
            return Cgroups.open(Cgroups.MOUNT, config.cgroupParent());
        } catch (IOException e) {
            LOG.info("tasks get no memory or CPU limits, since this agent cannot make cgroups: {}", e.getMessage());
            return null;
        }
    }
}
