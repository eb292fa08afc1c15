package dev.caravan.drivers.docker;

import dev.caravan.drivers.CapabilityRequest;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Options;
import dev.caravan.drivers.docker.engine.Endpoint;
import dev.caravan.drivers.docker.engine.TlsFiles;
import dev.caravan.linux.Capabilities;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The operator's settings, from {@code plugin "docker"}.
 *
 * @param pidsLimit 0 for none
 */
record DockerSettings(
        Endpoint endpoint,
        Logins logins,
        Pulling pulling,
        Cleanup cleanup,
        boolean allowPrivileged,
        Capabilities allowedCapabilities,
        List<String> allowedRuntimes,
        boolean allowVolumes,
        String selinuxLabel,
        long pidsLimit,
        int oomScoreAdjustment,
        int containerExistsAttempts,
        List<String> extraLabels,
        LogDriver logging,
        boolean collectLogs,
        String infraImage) {
    private static final Duration FIVE_MINUTES = Duration.ofMinutes(5);

    /** How long a pull may take in all, for a task's image and for the infra image, and how long it may be silent. */
    record Pulling(Duration timeout, Duration infraTimeout, Duration silence) {}

    /** What is removed after use, and how containers that belong to no task are found. */
    record Cleanup(
            boolean images,
            Duration imageDelay,
            boolean containers,
            boolean dangling,
            boolean dryRun,
            Duration period,
            Duration grace) {}

    /** {@code variables} are the agent's, which say where the engine is if the block does not. */
    static DockerSettings read(Map<String, Object> config, Map<String, String> variables) throws DriverException {
        var options = new Options(config);
        Options auth = options.block("auth");
        Options volumes = options.block("volumes");
        String architecture = "aarch64".equals(System.getProperty("os.arch")) ? "arm64" : "amd64";
        var settings = new DockerSettings(
                endpoint(options, variables),
                new Logins(auth.text("config"), auth.text("helper")),
                pulling(options),
                cleanup(options.block("gc")),
                options.flag("allow_privileged", false),
                CapabilityRequest.readAllowed(options),
                options.has("allow_runtimes") ? options.texts("allow_runtimes") : List.of("runc", "nvidia"),
                volumes.flag("enabled", false),
                volumes.text("selinuxlabel"),
                options.size("pids_limit"),
                options.number("oom_score_adj", 0),
                options.number("container_exists_attempts", 5),
                options.texts("extra_labels"),
                LogDriver.read(options.block("logging")).orElse(LogDriver.USUAL),
                !options.flag("disable_log_collection", false),
                options.text("infra_image", "registry.k8s.io/pause-" + architecture + ":3.3"));
        // These concern only Windows and device plugins.
        options.flag("windows_allow_insecure_container_admin", false);
        options.text("nvidia_runtime");
        options.finish("plugin \"docker\"");
        return settings;
    }

    private static Endpoint endpoint(Options options, Map<String, String> variables) {
        Options block = options.block("tls");
        var tls = new TlsFiles(block.text("cert"), block.text("key"), block.text("ca"));
        if (tls.certificate().isEmpty() != tls.key().isEmpty()) options.reject("tls", "needs both cert and key");
        String address = options.text("endpoint");
        boolean configured = !address.isEmpty();
        if (!configured) {
            address = variables.getOrDefault("DOCKER_HOST", "");
            String folder = variables.getOrDefault("DOCKER_CERT_PATH", "");
            tls = folder.isEmpty()
                    ? TlsFiles.NONE
                    : new TlsFiles(folder + "/cert.pem", folder + "/key.pem", folder + "/ca.pem");
        }
        try {
            return Endpoint.parse(address.isEmpty() ? "unix:///var/run/docker.sock" : address, tls);
        } catch (IllegalArgumentException _) {
            // A DOCKER_HOST meant for other programs must not keep the agent from starting.
            if (configured) options.reject("endpoint", "must be unix:///PATH or tcp://HOST:PORT");
            return new Endpoint.Unusable(address);
        }
    }

    private static Pulling pulling(Options options) {
        var pulling = new Pulling(
                options.duration("image_pull_timeout", FIVE_MINUTES),
                options.duration("infra_image_pull_timeout", FIVE_MINUTES),
                options.duration("pull_activity_timeout", Duration.ofMinutes(2)));
        if (pulling.silence.toMinutes() < 1) options.reject("pull_activity_timeout", "must be at least 1m");
        return pulling;
    }

    private static Cleanup cleanup(Options gc) {
        Options dangling = gc.block("dangling_containers");
        return new Cleanup(
                gc.flag("image", true),
                gc.duration("image_delay", Duration.ofMinutes(3)),
                gc.flag("container", true),
                dangling.flag("enabled", true),
                dangling.flag("dry_run", false),
                dangling.duration("period", FIVE_MINUTES),
                dangling.duration("creation_grace", FIVE_MINUTES));
    }
}
