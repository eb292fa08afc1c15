package dev.caravan.drivers;

import java.util.Map;

/** Offers a driver to nodes. Each is named in {@code META-INF/services/dev.caravan.drivers.DriverProvider}. */
public interface DriverProvider {
    /** The name that a task's {@code driver} and the agent's {@code plugin} block use. */
    String name();

    /**
     * Makes the driver. This is on the path of every start-up, so leave slow work to {@link Driver#fingerprint}.
     *
     * @param settings the {@code config} block inside the agent's {@code plugin} block; empty if there is none
     * @throws DriverException if the settings are wrong, which stops the agent from starting
     */
    Driver create(Map<String, Object> settings, DriverContext context) throws DriverException;

    /** Names the mistakes in a task's {@code config} that can be found with no node, and with no node's settings. */
    default void check(Map<String, Object> config) throws DriverException {}
}
