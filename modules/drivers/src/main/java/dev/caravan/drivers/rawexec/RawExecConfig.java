package dev.caravan.drivers.rawexec;

import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.linux.Cgroups;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A raw_exec task's {@code config} block.
 *
 * @param workDir empty for the task's folder
 * @param cgroupOverrides cgroups that someone else manages, to join in place of one of our own
 */
record RawExecConfig(
        String command,
        List<String> args,
        String workDir,
        int oomScoreAdjustment,
        List<Path> cgroupOverrides,
        List<String> deniedVariables) {
    private static final int MAX_OOM_SCORE_ADJUSTMENT = 1000;

    static RawExecConfig read(Map<String, Object> block) throws DriverException {
        var options = new Options(block);
        var config = new RawExecConfig(
                options.requiredText("command"),
                options.texts("args"),
                options.text("work_dir"),
                options.number("oom_score_adj", 0),
                cgroupOverrides(options),
                options.texts("denied_envvars"));
        if (!config.workDir.isEmpty() && !config.workDir.startsWith("/")) {
            options.reject("work_dir", "must be an absolute path");
        }
        if (config.oomScoreAdjustment < 0 || config.oomScoreAdjustment > MAX_OOM_SCORE_ADJUSTMENT) {
            options.reject("oom_score_adj", "must be between 0 and " + MAX_OOM_SCORE_ADJUSTMENT);
        }
        options.finish("raw_exec config");
        return config;
    }

    private static List<Path> cgroupOverrides(Options options) {
        Map<String, String> v1 = options.textMap("cgroup_v1_override");
        String v2 = options.text("cgroup_v2_override");
        if (!v1.isEmpty() && !v2.isEmpty()) options.reject("cgroup_v2_override", "cannot go with cgroup_v1_override");
        if (!v2.isEmpty()) return List.of(Cgroups.MOUNT.resolve(v2));
        return v1.entrySet().stream()
                .map(pair -> Cgroups.MOUNT.resolve(pair.getKey()).resolve(pair.getValue()))
                .toList();
    }
}
