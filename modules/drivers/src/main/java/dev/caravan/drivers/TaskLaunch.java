package dev.caravan.drivers;

import dev.caravan.linux.CgroupLimits;
import dev.caravan.supervisor.LogSettings;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a driver needs for one run of a task.
 *
 * @param id unique to this run, and fit for a file name
 * @param config the task's {@code config} block, interpolated: strings, numbers, booleans, lists and maps
 * @param environment the task's own variables, with none of the agent's
 * @param inheritedEnvironment the agent's variables, for drivers whose tasks run the host's programs
 * @param user whom to run as; empty for the driver's default
 * @param taskFolder holds local/, secrets/ and tmp/; the shared alloc/ is beside it
 * @param cpuInCores how many of this node's cores the task's CPU amounts to, such as 0.25
 * @param logs null if the task's output is not kept
 * @param mounts the volumes that the node grants, beyond the task's own folders
 */
@RecordBuilder
public record TaskLaunch(
        String id,
        TaskOrigin origin,
        Map<String, Object> config,
        Map<String, String> environment,
        Map<String, String> inheritedEnvironment,
        String user,
        Path taskFolder,
        CgroupLimits limits,
        double cpuInCores,
        @Nullable LogSettings logs,
        List<Mount> mounts,
        TaskNetwork network)
        implements TaskLaunchBuilder.With {
    /** The folder that all the tasks of the allocation share. */
    public Path sharedFolder() {
        return taskFolder.resolveSibling("alloc");
    }
}
