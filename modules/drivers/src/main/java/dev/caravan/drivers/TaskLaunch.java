package dev.caravan.drivers;

import dev.caravan.linux.CgroupLimits;
import dev.caravan.supervisor.LogSettings;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a driver needs for one run of a task.
 *
 * @param id unique to this run, and fit for a file name
 * @param config the task's {@code config} block, interpolated: strings, numbers, booleans, lists and maps
 * @param environment the task's own variables, with none of the agent's
 * @param inheritedEnvironment the agent's variables, for drivers whose tasks share its file system
 * @param user whom to run as; empty for the driver's default
 * @param taskFolder holds local/, secrets/ and tmp/; the shared alloc/ is beside it
 * @param logs null if the task's output is not kept
 */
public record TaskLaunch(
        String id,
        Map<String, Object> config,
        Map<String, String> environment,
        Map<String, String> inheritedEnvironment,
        String user,
        Path taskFolder,
        CgroupLimits limits,
        @Nullable LogSettings logs) {}
