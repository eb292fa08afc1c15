package dev.caravan.cli.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.agent.StopSignals;
import dev.caravan.agent.config.ConfigException;
import dev.caravan.agent.config.SnapshotAgentConfig;
import dev.caravan.agent.logging.LogLevel;
import dev.caravan.agent.logging.LogOptions;
import dev.caravan.agent.logging.Logging;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.linux.Syslog;
import dev.caravan.model.namespace.Namespace;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code operator snapshot agent}. A flag goes before the file, and the file before the environment. */
final class SnapshotAgent extends ApiCommand {
    private static final List<String> STORAGE_TEXTS = List.of(
            "aws-access-key-id",
            "aws-secret-access-key",
            "aws-s3-bucket",
            "aws-s3-key-prefix",
            "aws-s3-region",
            "aws-s3-endpoint",
            "aws-s3-static-snapshot-name",
            "aws-s3-kms-key",
            "azure-blob-account-name",
            "azure-blob-account-key",
            "azure-blob-container-name",
            "azure-blob-environment",
            "google-bucket");
    private static final List<String> STORAGE_SWITCHES = List.of("aws-s3-server-side-encryption", "aws-s3-enable-kms");

    private final Option<Duration> interval = options.duration(
            "interval", Duration.ZERO, "The time between snapshots; 1h by default. With 0 it takes one and exits.");
    private final Option<Integer> retain =
            options.smallNumber("retain", "count", "How many snapshots to keep; 30 by default, and all with 0.");
    private final Option<String> folder =
            options.text("local-path", "folder", "Where snapshots go; the current folder by default.");
    private final Option<Boolean> stale =
            options.flag("stale", "Let the server that is asked answer, and not the leader.");
    private final Option<String> lockKey = options.text(
            "lock-key", "path", "The variable whose lock picks the active agent; nomad-snapshot/lock by default.");
    private final Option<Integer> maxFailures = options.smallNumber(
            "max-failures", "count", "After this many failures in a row it lets another agent try; 3 by default.");
    private final Option<String> logLevel =
            options.text("log-level", "level", "TRACE, DEBUG, INFO, WARN or ERR; INFO by default.");
    private final Option<Boolean> logJson = options.flag("log-json", "Log in JSON.");
    private final Option<Boolean> syslog = options.flag("syslog", "Log to syslog as well.");
    private final Option<String> facility = options.text("syslog-facility", "name", "The facility; LOCAL0 by default.");
    private final List<Option<?>> forConsul = List.of(
            options.text("service", "name", "Has no effect, since the agent does not register with Consul."),
            options.text("deregister-after", "duration", "Has no effect, for the same reason."));
    private final List<Option<?>> forBuckets = Stream.<Option<?>>concat(
                    STORAGE_TEXTS.stream().map(name -> options.text(name, "text", "Not supported.")),
                    STORAGE_SWITCHES.stream().map(name -> options.flag(name, "Not supported.")))
            .toList();

    SnapshotAgent(Terminal terminal) {
        super(terminal, "[<config_file>]", """
                Saves snapshots to a folder at an interval, checks each, and deletes the oldest. Of several agents with
                one lock key, only one is at work at a time. With ACLs it needs a management token.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (forBuckets.stream().anyMatch(Option::isGiven)) throw new CommandException(SnapshotAgentConfig.ONLY_LOCAL);
        SnapshotAgentConfig config = read(arguments);
        Duration every = interval.orElse(config.interval());
        if (every.isNegative()) throw new UsageException("-interval cannot be negative");
        fallBackOn(config.cluster());
        startLogging(config);
        Logger log = LoggerFactory.getLogger(SnapshotAgent.class);
        config.warnings().forEach(log::warn);
        if (forConsul.stream().anyMatch(Option::isGiven))
            log.warn("-service and -deregister-after have no effect: {}", SnapshotAgentConfig.NO_CONSUL);
        var kept = new SnapshotFolder(
                folder.isGiven() ? Path.of(folder.get()) : config.folder(),
                config.prefix(),
                retain.orElse(config.retain()));
        kept.create();
        Call source = api().at("/v1/operator/snapshot").with("stale", stale.orElse(config.stale()));
        Runnable snapshot = () -> {
            byte[] archive = source.get().body();
            Snapshots.open("the snapshot", archive);
            log.info("saved a snapshot: file={} bytes={}", kept.add(archive, Instant.now()), archive.length);
        };
        if (every.isZero()) snapshot.run();
        else
            runUntilStopped(new SnapshotSchedule(
                    api().inNamespace(Namespace.DEFAULT),
                    lockKey.orElse(config.lockKey()),
                    every,
                    maxFailures.orElse(config.maxFailures()),
                    snapshot));
        return 0;
    }

    private static void runUntilStopped(SnapshotSchedule schedule) {
        CompletableFuture<Integer> end = StopSignals.await();
        Thread worker = Thread.ofVirtual().start(() -> {
            try {
                schedule.run();
            } catch (InterruptedException | RuntimeException e) {
                end.completeExceptionally(e);
            }
        });
        try {
            end.get();
            worker.interrupt();
            worker.join();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            schedule.release();
        }
    }

    private static SnapshotAgentConfig read(List<String> files) {
        try {
            return SnapshotAgentConfig.read(files.stream().map(Path::of).toList());
        } catch (ConfigException e) {
            throw new CommandException(String.valueOf(e.getMessage()), e);
        }
    }

    private void startLogging(SnapshotAgentConfig config) {
        String name = logLevel.orElse(config.logLevel());
        LogLevel level = LogLevel.named(name.equalsIgnoreCase("ERR") ? "ERROR" : name)
                .orElseThrow(() -> new UsageException("There is no log level " + Text.quote(name)));
        try {
            Integer toSyslog =
                    syslog.orElse(config.syslog()) ? Syslog.facility(facility.orElse(config.syslogFacility())) : null;
            Logging.current()
                    .configure(
                            new LogOptions(level, logJson.get(), false, null, 0, Duration.ZERO, 0, toSyslog),
                            new PrintStream(terminal.out(), true, UTF_8));
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()), e);
        } catch (IOException e) {
            throw CommandException.cannot("set up logging", e);
        }
    }
}
