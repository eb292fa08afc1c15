package dev.caravan.drivers.docker;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.DriverProvider;
import java.util.Map;

/** Offers the docker driver. */
public final class DockerProvider implements DriverProvider {
    /** For the service loader. */
    public DockerProvider() {}

    @Override
    public String name() {
        return "docker";
    }

    @Override
    public Driver create(Map<String, Object> settings, DriverContext context) throws DriverException {
        return new DockerDriver(
                DockerSettings.read(OlderSettings.merge(settings, context.options()), System.getenv()),
                context.stateFolder().resolve(name()));
    }

    @Override
    public void check(Map<String, Object> config) throws DriverException {
        DockerConfig.read(config);
    }
}
