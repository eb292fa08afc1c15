package dev.caravan.cli.debug;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.alloc.Tail;
import dev.caravan.cli.client.ApiClient;
import dev.caravan.cli.client.ApiException;
import dev.caravan.cli.client.Call;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.CodecException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fetches what goes into a bundle. Each request has a thread of its own, and one that fails leaves its reason in the
 * bundle, since a cluster that is being debugged may well not answer.
 */
final class Capture {

    private static final Map<String, String> ONCE = Map.of(
            "agent-self", "/v1/agent/self",
            "members", "/v1/agent/members",
            "leader", "/v1/status/leader",
            "namespaces", "/v1/namespaces",
            "regions", "/v1/regions",
            "nodes", "/v1/nodes");
    private static final Map<String, String> AT_INTERVALS = Map.of(
            "jobs", "/v1/jobs",
            "deployments", "/v1/deployments",
            "evaluations", "/v1/evaluations",
            "allocations", "/v1/allocations",
            "nodes", "/v1/nodes",
            "metrics", "/v1/metrics",
            "operator-raft", "/v1/operator/raft/configuration",
            "operator-scheduler", "/v1/operator/scheduler/configuration",
            "operator-autopilot-health", "/v1/operator/autopilot/health");

    /** The files' names, by the profiles' names in the API. */
    private static final Map<String, String> PROFILES = Map.of(
            "profile",
            "profile_%04d.jfr",
            "trace",
            "trace_%04d.jfr",
            "goroutine",
            "threads_%04d.txt",
            "heap",
            "heap_%04d.txt");

    private final ApiClient api;
    private final Bundle bundle;
    private final boolean stale;
    private final Terminal terminal;
    private final boolean verbose;
    private final List<Thread> requests = new ArrayList<>();
    private final Set<String> warned = ConcurrentHashMap.newKeySet();

    Capture(ApiClient api, Bundle bundle, boolean stale, Terminal terminal, boolean verbose) {
        this.api = api;
        this.bundle = bundle;
        this.stale = stale;
        this.terminal = terminal;
        this.verbose = verbose;
    }

    void cluster() {
        ONCE.forEach(
                (name, path) -> fetch("cluster/" + name + ".json", api.at(path).with("stale", stale)));
    }

    void interval(int number) {
        AT_INTERVALS.forEach((name, path) -> fetch(
                "interval/%04d/%s.json".formatted(number, name), api.at(path).with("stale", stale)));
    }

    void host(Targets.Agent agent) {
        fetch(agent.folder() + "/agent-host.json", at(agent, "/v1/agent/host"));
    }

    void profiles(Targets.Agent agent, int number, Duration length) {
        PROFILES.forEach((name, file) -> fetch(
                agent.folder() + "/" + file.formatted(number),
                at(agent, "/v1/agent/pprof/" + name).with("seconds", Math.max(1, length.toSeconds()))));
    }

    void monitor(Targets.Agent agent, String level, boolean withLocation) {
        String file = agent.folder() + "/monitor.log";
        bundle.append(file, new byte[0]);
        start(
                file,
                () -> copyFrames(
                        file,
                        at(agent, "/v1/agent/monitor")
                                .with("log_level", level)
                                .with("log_include_location", withLocation)));
    }

    /** @param lookback how much of the journal to read, or null to read the agent's log file */
    void export(Targets.Agent agent, @Nullable Duration lookback) {
        Call export = at(agent, "/v1/agent/monitor/export");
        String file = agent.folder() + "/monitor_export.log";
        requests.add(start(file, () -> {
            if (lookback == null) copyFrames(file, export.with("on_disk", true));
            // The unit may have either name.
            else
                for (String unit : List.of("caravan", "nomad"))
                    copyFrames(file, export.with("service_name", unit).with("logs_since", lookback));
        }));
    }

    void events(List<String> topics, long index) {
        String file = "cluster/eventstream.json";
        bundle.append(file, new byte[0]);
        start(
                file,
                () -> copy(
                        file, api.at("/v1/event/stream").with("topic", topics).with("index", index)));
    }

    void save(String file, Supplier<byte[]> source) {
        requests.add(start(file, () -> bundle.append(file, source.get())));
    }

    /** Waits for the requests that are still under way, but not for streams. */
    void finish(Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        for (Thread request : requests) {
            if (!request.join(Duration.ofNanos(deadline - System.nanoTime())))
                terminal.warn(request.getName() + ": no answer in time");
        }
    }

    private Call at(Targets.Agent agent, String path) {
        return api.at(path).with(agent.parameter(), agent.id());
    }

    private void fetch(String file, Call call) {
        requests.add(start(file, () -> {
            try {
                copy(file, call);
            } catch (ApiException e) {
                if (!e.describesHealth()) throw e;
                bundle.append(file, e.body().getBytes(UTF_8));
            }
        }));
    }

    private void copy(String file, Call call) {
        call.stream(body -> {
            byte[] buffer = new byte[1 << 16];
            for (int count = body.read(buffer); count >= 0; count = body.read(buffer))
                bundle.append(file, Arrays.copyOf(buffer, count));
        });
    }

    private void copyFrames(String file, Call call) {
        Tail.copyFrames(call, bytes -> bundle.append(file, bytes));
    }

    private Thread start(String file, Runnable work) {
        if (verbose) terminal.println("    Fetching " + file);
        return Thread.ofPlatform().daemon().name(file).start(() -> {
            try {
                work.run();
            } catch (CommandException | CodecException e) {
                String reason = String.valueOf(e.getMessage());
                if (warned.add(reason) || verbose) terminal.warn(file + ": " + reason);
                bundle.append("errors.txt", (file + ": " + reason + "\n").getBytes(UTF_8));
            }
        });
    }
}
