package dev.caravan.agent.config;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.agent.logging.LogLevel;
import dev.caravan.agent.logging.LogOptions;
import dev.caravan.hcl.source.Source;
import dev.caravan.linux.Syslog;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.fingerprint.MachineFingerprint;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** Merges {@code -dev}'s settings, the files and the flags, in that order, and checks the whole. */
final class ConfigReader {
    private static final String DEV_SETTINGS = """
            bind_addr = "127.0.0.1"
            server { client_introduction { enforcement = "none" } }
            enable_debug = true
            telemetry {
              prometheus_metrics         = true
              publish_allocation_metrics = true
              publish_node_metrics       = true
            }
            server { enabled = true }
            client {
              enabled                  = true
              network_interface        = "lo"
              gc_interval              = "10m"
              gc_disk_usage_threshold  = 99
              gc_inode_usage_threshold = 99
            }
            """;

    /** Tasks in networks of their own cannot reach one another's ports on loopback. */
    private static final String CONNECT_SETTINGS = """
            bind_addr = "0.0.0.0"
            client { network_interface = "{{ GetDefaultInterfaces | limit 1 | attr `name` }}" }
            """;

    private final List<String> mistakes = new ArrayList<>();
    private final Settings root = new Settings(mistakes);

    private ConfigReader() {}

    static AgentConfig read(List<String> arguments, String version) throws ConfigException {
        Schema schema = Schema.load();
        AgentFlags flags = AgentFlags.parse(arguments, schema);
        var reader = new ConfigReader();
        var files = new ConfigFiles(schema, reader.root, reader.mistakes);
        if (flags.isDev()) files.load(Source.of("-dev", DEV_SETTINGS));
        if (flags.values("dev-consul").contains("true"))
            files.load(Source.of("-dev-consul", ConsulSection.DEV_SETTINGS));
        if (flags.values("dev-connect").contains("true")) files.load(Source.of("-dev-connect", CONNECT_SETTINGS));
        if (flags.values("dev-vault").contains("true")) files.load(Source.of("-dev-vault", VaultSection.DEV_SETTINGS));
        flags.values("config").forEach(path -> files.load(Path.of(path)));
        flags.applyTo(reader.root, schema, reader.mistakes);
        reader.throwIfMistaken();
        AgentConfig config = reader.bind(flags, files.loaded(), version);
        reader.throwIfMistaken();
        return config;
    }

    private AgentConfig bind(AgentFlags flags, List<Path> files, String version) {

        boolean isServer = hasRole("server");
        boolean isClient = hasRole("client");
        if (!isServer && !isClient) mistakes.add("Must specify either server, client or dev mode for the agent.");
        if (!isClient) root.block("plugin").acceptAll();
        if (!isServer)
            List.of("autopilot", "keyring").forEach(block -> root.block(block).acceptAll());

        if (root.block("acl").flag("enabled", false) && !flags.values("job").isEmpty())
            mistakes.add("-job cannot be used with ACLs, since the agent has no token to run a job with.");
        Path configured = root.absolutePath("data_dir");
        boolean ownFolders = (!isServer || root.block("server").has("data_dir"))
                && (!isClient
                        || (root.block("client").has("state_dir")
                                && root.block("client").has("alloc_dir")));
        if (configured == null && !flags.isDev() && !ownFolders)
            mistakes.add("Must specify the \"data_dir\" setting or the -data-dir flag.");
        Path dataFolder = configured != null ? configured : temporaryFolder();

        String name = root.text("name", MachineFingerprint.hostname());
        String region = root.text("region", "global");
        String datacenter = root.text("datacenter", "dc1");
        if (datacenter.contains("*")) root.reject("datacenter", "must not contain \"*\"");
        Listener http = Listener.read(root, "http", 4646);
        Listener rpc = Listener.read(root, "rpc", 4647);
        Listener serf = Listener.read(root, "serf", 4648);
        SecuritySection security = SecuritySection.read(root);
        ConsulSection consul = ConsulSection.read(root, System.getenv());
        NodeConfig node = NodeConfig.defaults(dataFolder)
                .with()
                .consul(consul.config())
                .name(name)
                .region(region)
                .datacenter(datacenter)
                .version(version)
                .httpAddress(http.advertised().toString())
                .servesHttps(security.servesHttps())
                .devMode(flags.isDev())
                .build();
        // Caravan never calls home.
        root.accept("disable_update_check", "disable_anonymous_signature");
        return new AgentConfig(
                name,
                region,
                datacenter,
                version,
                flags.isDev(),
                dataFolder,
                configured == null,
                http,
                rpc,
                serf,
                root.map("http_api_response_headers"),
                security,
                logOptions(),
                UiSection.read(root.block("ui")),
                Leaving.read(root, isClient),
                TelemetrySection.read(root.block("telemetry"), name),
                consul,
                root.flag("enable_debug", false),
                AclSection.read(root, null),
                AuditSection.read(root.block("audit"), dataFolder),
                isServer
                        ? ServerSection.read(
                                root,
                                dataFolder,
                                new ClusterSection.Self(name, region, datacenter, rpc, serf, flags.isDev()))
                        : null,
                isClient ? ClientSection.read(root, node) : null,
                flags.values("job").stream().map(Path::of).toList(),
                files,
                Stream.concat(security.warnings(), warnings(flags).stream()).toList());
    }

    private boolean hasRole(String role) {
        boolean enabled = root.block(role).flag("enabled", false);
        if (!enabled) root.block(role).acceptAll();
        return enabled;
    }

    private LogOptions logOptions() {
        LogLevel level = root.parsed(
                "log_level",
                text -> LogLevel.named(text)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "\"" + text + "\" is not one of " + Arrays.toString(LogLevel.values()))),
                LogLevel.INFO);
        String file = root.text("log_file", "");
        return new LogOptions(
                level,
                root.flag("log_json", false),
                root.flag("log_include_location", false),
                file.isEmpty() ? null : Path.of(file.endsWith("/") ? file + "nomad.log" : file),
                root.number("log_rotate_bytes", 0),
                root.duration("log_rotate_duration", Duration.ofHours(24)),
                root.number("log_rotate_max_files", 0),
                root.flag("enable_syslog", false)
                        ? root.parsed("syslog_facility", Syslog::facility, Syslog.facility("LOCAL0"))
                        : null);
    }

    /** Call it last, when every setting that has an effect has been read. */
    private List<String> warnings(AgentFlags flags) {
        return Stream.concat(root.cautions(), IdleKeys.explain(Stream.concat(flags.idle(), root.unread())).stream())
                .toList();
    }

    private static Path temporaryFolder() {
        String unique = Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), Character.MAX_RADIX);
        return Path.of(requireNonNullElse(System.getenv("TMPDIR"), "/tmp"), "caravan-" + unique)
                .toAbsolutePath();
    }

    private void throwIfMistaken() throws ConfigException {
        if (!mistakes.isEmpty())
            throw new ConfigException(mistakes.stream().distinct().toList());
    }
}
