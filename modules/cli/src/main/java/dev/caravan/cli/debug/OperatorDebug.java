package dev.caravan.cli.debug;

import dev.caravan.agent.StopSignals;
import dev.caravan.agent.logging.LogLevel;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Durations;
import dev.caravan.model.Release;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.view.NodeStub;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** {@code operator debug}. */
public final class OperatorDebug extends ApiCommand {
    private static final Duration USUAL_INTERVAL = Duration.ofSeconds(30);
    private static final Duration LAST_ANSWERS = Duration.ofSeconds(30);
    private static final long USUAL_MAX_NODES = 10;

    private final Option<Duration> duration =
            options.duration("duration", Duration.ofMinutes(5), "How long to capture for; 5m by default.");
    private final Option<Duration> interval = options.duration(
            "interval", USUAL_INTERVAL, "The time between snapshots of the cluster's state; 30s by default.");
    private final Option<Duration> profileLength = options.duration(
            "pprof-duration", Duration.ofSeconds(1), "How long each JFR recording runs; 1s by default.");
    private final Option<Duration> profileInterval = options.duration(
            "pprof-interval", USUAL_INTERVAL, "The time between recordings and thread dumps; 30s by default.");
    private final Option<String> servers = options.text(
            "server-id",
            "names",
            "The beginnings of servers' names, \"leader\" or \"all\", with commas between them; all by default.");
    private final Option<String> nodes = options.text(
            "node-id", "ids", "The beginnings of nodes' IDs, or \"all\", with commas between them; all by default.");
    private final Option<String> nodeClass = options.text("node-class", "class", "Only nodes of this class.");
    private final Option<Long> maxNodes =
            options.number("max-nodes", "count", "The most nodes to look into; 10 by default, and 0 for no limit.");
    private final Option<String> level =
            options.text("log-level", "level", "The level to follow the logs at; TRACE by default.");
    private final Option<Boolean> location =
            options.flag("log-include-location", true, "Name the source file and line of each entry. On by default.");
    private final Option<Boolean> logFile = options.flag("log-file-export", "Include each agent's log_file.");
    private final Option<Duration> lookback = options.duration(
            "log-lookback", Duration.ZERO, "Include this much of each agent's log from systemd's journal.");
    private final Option<String> topics = options.text(
            "event-topic",
            "topics",
            "Capture events: \"all\", or topics such as Job:web with commas between them; none by default.");
    private final Option<Long> eventIndex =
            options.number("event-index", "index", "The index from which to capture events.");
    private final Option<Boolean> stale =
            options.flag("stale", "Let any server answer, for a cluster that has no leader.");
    private final Option<String> output =
            options.text("output", "folder", "Leave the capture in this folder, and make no archive.");
    private final Option<Boolean> verbose = options.flag("verbose", "Name each file as it is fetched.");

    private final Neighbours neighbours = new Neighbours(options, terminal);

    public OperatorDebug(Terminal terminal) {
        super(
                terminal,
                "",
                "Captures the state of the cluster, and the logs, JFR recordings and thread dumps of its agents, into an archive. "
                        + "An interrupt ends the capture early, and keeps what it has. With ACLs it needs to read agents, nodes, jobs and the operator's settings, "
                        + "and for recordings to write agents; without ACLs, recordings need enable_debug.");
    }

    @Override
    protected int execute(List<String> arguments) {
        check();
        Targets targets = findTargets();
        announce(targets);
        String name = "nomad-debug-"
                + DateTimeFormatter.ofPattern("uuuu-MM-dd-HHmmss'Z'", Locale.ROOT)
                        .format(Instant.now().atOffset(ZoneOffset.UTC));
        Path folder = Path.of(output.get()).resolve(name);
        try {
            Bundle bundle = new Bundle(folder);
            bundle.append("cluster/cli-flags.json", JsonCodec.write(settings()));
            capture(new Capture(api(), bundle, stale.get(), terminal, verbose.get()), targets);
            bundle.seal();
            terminal.println(
                    output.get().isEmpty()
                            ? "Created debug archive: " + bundle.archive()
                            : "Created debug directory: " + folder);
            return 0;
        } catch (IOException e) {
            throw CommandException.cannot("write " + folder, e);
        } catch (InterruptedException e) {
            throw new CommandException("The capture was interrupted; what it has is in " + folder, e);
        }
    }

    private void check() {
        logFile.excludes(lookback);
        if (!Stream.of(duration, interval, profileLength, profileInterval)
                .map(Option::get)
                .allMatch(Duration::isPositive))
            throw new UsageException("Durations and intervals must be longer than zero");
        if (interval.isGiven() && interval.get().compareTo(duration.get()) > 0)
            throw new UsageException("-interval must not be longer than -duration");
        if (LogLevel.named(level.orElse("TRACE")).isEmpty())
            throw new UsageException("Unknown log level: " + level.get());
        if (topics().stream().anyMatch(topic -> topic.split(":", -1).length > 2))
            throw new UsageException("An event topic is Topic or Topic:key");
    }

    private Targets findTargets() {
        ClusterBodies.Members members =
                api().at("/v1/agent/members").with("stale", stale.get()).get(ClusterBodies.Members.class);
        String region = api().region().isEmpty() ? members.serverRegion() : api().region();
        List<String> knownServers = members.members().stream()
                .filter(member -> region.equals(member.tags().get("region")))
                .map(ClusterBodies.ServerMember::name)
                .toList();
        List<NodeStub> knownNodes =
                api().at("/v1/nodes").with("stale", stale.get()).list(NodeStub.class);
        return new Targets(
                Targets.servers(knownServers, servers.orElse("all")), knownServers.size(),
                Targets.nodes(knownNodes, nodes.orElse("all"), nodeClass.get(), maxNodes.orElse(USUAL_MAX_NODES)),
                        knownNodes.size());
    }

    private void announce(Targets targets) {
        terminal.println("Starting debugger...\n");
        Map<String, String> lines = new LinkedHashMap<>();
        lines.put("Caravan CLI", Release.VERSION);
        lines.put("Region", api().region());
        lines.put("Namespace", api().namespace());
        lines.put(
                "Servers",
                "(%d/%d) [%s]"
                        .formatted(
                                targets.servers().size(), targets.knownServers(), String.join(" ", targets.servers())));
        lines.put(
                "Clients",
                "(%d/%d) [%s]"
                        .formatted(targets.nodes().size(), targets.knownNodes(), String.join(" ", targets.nodes())));
        if (!nodeClass.get().isEmpty()) lines.put("Node Class", nodeClass.get());
        lines.put("Interval", Durations.format(interval.get()));
        lines.put("Duration", Durations.format(duration.get()));
        lines.put("pprof Interval", Durations.format(profileInterval()));
        lines.put("pprof Duration", Durations.format(profileLength()));
        if (!topics().isEmpty()) lines.put("Event topics", String.join(", ", topics()));
        lines.forEach((label, value) -> terminal.println("%17s: %s".formatted(label, value)));
        terminal.println("\nCapturing cluster data...");
    }

    /** Named one by one, so that no token is among them. */
    private Map<String, Object> settings() {
        return new TreeMap<>(Map.of(
                "region", api().region(),
                "namespace", api().namespace(),
                "duration", Durations.format(duration.get()),
                "interval", Durations.format(interval.get()),
                "server-id", servers.orElse("all"),
                "node-id", nodes.orElse("all"),
                "node-class", nodeClass.get(),
                "log-level", level.orElse("TRACE"),
                "event-topic", topics(),
                "stale", stale.get()));
    }

    private void capture(Capture capture, Targets targets) throws InterruptedException {
        CountDownLatch interrupted = new CountDownLatch(1);
        var _ = StopSignals.await().thenRun(interrupted::countDown);
        capture.cluster();
        neighbours.ask(capture);
        if (!topics().isEmpty()) capture.events(topics(), eventIndex.get());
        for (Targets.Agent agent : targets.agents()) {
            capture.monitor(agent, level.orElse("TRACE"), location.get());
            capture.host(agent);
            if (logFile.get() || lookback.isGiven()) capture.export(agent, lookback.orNull());
        }
        long start = System.nanoTime();
        int snapshots = 0;
        int profiles = 0;
        for (Duration now = Duration.ZERO; now.compareTo(duration.get()) < 0; ) {
            if (now.equals(interval.get().multipliedBy(snapshots))) {
                terminal.println("    Capture interval %04d".formatted(snapshots));
                capture.interval(snapshots++);
            }
            if (now.equals(profileInterval().multipliedBy(profiles))) {
                for (Targets.Agent agent : targets.agents()) capture.profiles(agent, profiles, profileLength());
                profiles++;
            }
            now = Collections.min(List.of(
                    interval.get().multipliedBy(snapshots), profileInterval().multipliedBy(profiles), duration.get()));
            if (interrupted.await(start + now.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS)) break;
        }
        capture.finish(
                interrupted.getCount() == 0
                        ? Duration.ofSeconds(2)
                        : profileLength().plus(LAST_ANSWERS));
    }

    private Duration profileLength() {
        return Collections.min(List.of(profileLength.get(), duration.get()));
    }

    private Duration profileInterval() {
        return Collections.max(List.of(profileInterval.get(), profileLength()));
    }

    private List<String> topics() {
        return Stream.of(topics.get().split(",", -1))
                .map(String::strip)
                .filter(topic -> !topic.isEmpty() && !topic.equalsIgnoreCase("none"))
                .map(topic -> topic.equalsIgnoreCase("all") ? "*:*" : topic)
                .toList();
    }
}
