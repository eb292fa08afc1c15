package dev.caravan.agent.config;

import dev.caravan.acl.AclSettings;
import dev.caravan.agent.logging.LogOptions;
import dev.caravan.api.ui.UiSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an agent is to be, from its files and flags.
 *
 * @param temporary the data folder is one for this run of {@code -dev} alone; see {@link DataFolder}
 * @param server null unless it is a server
 * @param client null unless it runs tasks
 * @param jobFiles to run once the agent is ready
 * @param files the configuration files that were read
 * @param warnings to log at start-up
 */
public record AgentConfig(
        String name,
        String region,
        String datacenter,
        String version,
        boolean devMode,
        Path dataFolder,
        boolean temporary,
        Listener http,
        Listener rpc,
        Listener serf,
        Map<String, String> httpResponseHeaders,
        SecuritySection security,
        LogOptions log,
        UiSettings ui,
        Leaving leaving,
        TelemetrySection telemetry,
        ConsulSection consul,
        boolean enableDebug,
        AclSettings acl,
        AuditSection audit,
        @Nullable ServerSection server,
        @Nullable ClientSection client,
        List<Path> jobFiles,
        List<Path> files,
        List<String> warnings) {

    /** Reads the arguments of {@code agent}, and the files that they name. It changes nothing on the machine. */
    public static AgentConfig fromArguments(List<String> arguments, String version) throws ConfigException {
        return ConfigReader.read(arguments, version);
    }

    /** For {@code config validate}: checks these files and folders as an agent would, and returns the warnings. */
    public static List<String> validate(List<String> paths) throws ConfigException {
        return fromArguments(paths.stream().map("-config="::concat).toList(), "")
                .warnings();
    }

    /** The {@code config} object of {@code /v1/agent/self}. It holds no secret. */
    public Map<String, Object> describe() {
        return ConfigDescription.of(this);
    }
}
