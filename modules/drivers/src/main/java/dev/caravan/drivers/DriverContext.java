package dev.caravan.drivers;

import dev.caravan.linux.Cgroups;
import dev.caravan.supervisor.Supervisor;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a node lends to its drivers.
 *
 * @param supervisor runs processes that outlive the agent
 * @param cgroups where to make tasks' cgroups; null if the agent may not
 * @param stateFolder private to the node and kept across its restarts; a driver uses the subfolder of its own name
 * @param chrootEnv the operator's {@code chroot_env}, from host path to task path; empty for the default
 * @param options the operator's free-form {@code client.options}
 * @param devMode whether this is {@code agent -dev}
 */
public record DriverContext(
        Supervisor supervisor,
        @Nullable Cgroups cgroups,
        Path stateFolder,
        Map<String, String> chrootEnv,
        Map<String, String> options,
        boolean devMode) {}
