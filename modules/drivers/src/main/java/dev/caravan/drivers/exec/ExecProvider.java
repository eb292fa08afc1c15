package dev.caravan.drivers.exec;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.DriverProvider;
import java.util.Map;

/** Offers the exec driver. */
public final class ExecProvider implements DriverProvider {
    /** For the service loader. */
    public ExecProvider() {}

    @Override
    public String name() {
        return "exec";
    }

    @Override
    public Driver create(Map<String, Object> settings, DriverContext context) throws DriverException {
        return new SandboxDriver(name(), new AnyProgram(), ExecSettings.read(name(), settings), context);
    }
}
