package dev.caravan.agent.config;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The configuration file of {@code operator snapshot agent}.
 *
 * @param cluster what the {@code nomad} block sets, by the names of the flags that do the same
 * @param interval zero to take one snapshot and exit
 * @param retain zero to keep all
 */
public record SnapshotAgentConfig(
        Map<String, String> cluster,
        Duration interval,
        int retain,
        boolean stale,
        String lockKey,
        int maxFailures,
        String prefix,
        Path folder,
        String logLevel,
        boolean syslog,
        String syslogFacility,
        List<String> warnings) {
    public static final String ONLY_LOCAL =
            "Caravan stores snapshots only in a folder: sync that to the bucket, or mount it";
    public static final String NO_CONSUL =
            "the lock is a variable of the cluster, and the agent does not register with Consul";

    private static final Map<String, String> FLAGS = Map.of(
            "address",
            "address",
            "token",
            "token",
            "region",
            "region",
            "ca_file",
            "ca-cert",
            "ca_path",
            "ca-path",
            "cert_file",
            "client-cert",
            "key_file",
            "client-key",
            "tls_server_name",
            "tls-server-name");

    /** With no file, the defaults. */
    public static SnapshotAgentConfig read(List<Path> files) throws ConfigException {
        List<String> mistakes = new ArrayList<>();
        var root = new Settings(mistakes);
        files.forEach(new ConfigFiles(Schema.load("snapshot-keys.txt"), root, mistakes)::load);
        for (String storage : List.of("aws_storage", "azure_blob_storage", "google_storage")) {
            if (root.any(storage).values().stream().anyMatch(value -> !value.equals("")))
                root.reject(storage, "cannot be used. " + ONLY_LOCAL);
        }
        Map<String, String> cluster = new TreeMap<>();
        FLAGS.forEach((key, flag) -> cluster.put(flag, root.block("nomad").text(key, "")));
        Settings snapshot = root.block("snapshot");
        Settings log = root.block("log");
        var config = new SnapshotAgentConfig(
                cluster,
                snapshot.duration("interval").orElse(Duration.ofHours(1)),
                snapshot.number("retain", 30),
                snapshot.flag("stale", false),
                snapshot.text("lock_key", "nomad-snapshot/lock"),
                snapshot.number("max_failures", 3),
                snapshot.parsed("prefix", SnapshotAgentConfig::fileName, "nomad"),
                root.block("local_storage").parsed("path", Path::of, Path.of(".")),
                log.text("level", "INFO"),
                log.flag("enable_syslog", false),
                log.text("syslog_facility", "LOCAL0"),
                root.unread().map(name -> name + " has no effect: " + NO_CONSUL).toList());
        if (!mistakes.isEmpty()) throw new ConfigException(mistakes);
        return config;
    }

    private static String fileName(String prefix) {
        if (prefix.contains("/") || prefix.contains("\0"))
            throw new IllegalArgumentException("it is part of a file's name, so it cannot hold \"/\"");
        return prefix;
    }
}
