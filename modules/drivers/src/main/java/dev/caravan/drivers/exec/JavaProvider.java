package dev.caravan.drivers.exec;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverContext;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.DriverProvider;
import java.util.Map;

/** Offers the java driver. */
public final class JavaProvider implements DriverProvider {
    /** For the service loader. */
    public JavaProvider() {}

    @Override
    public String name() {
        return "java";
    }

    @Override
    public Driver create(Map<String, Object> settings, DriverContext context) throws DriverException {
        var java = new JavaProgram(requireNonNullElse(System.getenv("PATH"), ""));
        return new SandboxDriver(name(), java, ExecSettings.read(name(), settings), context);
    }
}
