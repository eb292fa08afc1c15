package dev.caravan.drivers.rawexec;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.DriverProvider;
import java.util.Map;

/** Offers the raw_exec driver. */
public final class RawExecProvider implements DriverProvider {
    /** For the service loader. */
    public RawExecProvider() {}

    @Override
    public String name() {
        return "raw_exec";
    }

    @Override
    public Driver create(Map<String, Object> settings, DriverContext context) throws DriverException {
        return new RawExecDriver(RawExecSettings.read(settings, context.devMode()), context);
    }

    @Override
    public void check(Map<String, Object> config) throws DriverException {
        RawExecConfig.read(config);
    }
}
