package dev.caravan.drivers;

import dev.caravan.linux.Cgroups;
import dev.caravan.supervisor.Supervisor;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a node lends to its drivers.
 *
 * @param supervisor runs processes that outlive the agent
 * @param cgroups where to make tasks' cgroups; null if the agent may not
 * @param scratchFolder private to the node, for short-lived files
 * @param devMode whether this is {@code agent -dev}
 */
public record DriverContext(Supervisor supervisor, @Nullable Cgroups cgroups, Path scratchFolder, boolean devMode) {}
