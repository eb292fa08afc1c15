package dev.caravan.drivers.exec;

import dev.caravan.drivers.CapabilityRequest;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The {@code config} block of an exec or java task. */
record ExecConfig(List<String> command, Path workDir, boolean ownPids, boolean ownIpc, CapabilityRequest capabilities) {
    static ExecConfig read(String driver, Map<String, Object> block, Program program, ExecSettings settings)
            throws DriverException {
        var options = new Options(block);
        String workDir = options.text("work_dir", "/");
        if (!workDir.matches("/[^\\x00]*")) {
            options.reject("work_dir", "must be an absolute path");
            workDir = "/";
        }
        var config = new ExecConfig(
                program.read(options),
                Path.of(workDir),
                ExecSettings.isPrivate(options, "pid_mode", settings.ownPids()),
                ExecSettings.isPrivate(options, "ipc_mode", settings.ownIpc()),
                CapabilityRequest.read(options));
        options.finish(driver + " config");
        return config;
    }
}
