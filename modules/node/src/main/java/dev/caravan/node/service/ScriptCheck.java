package dev.caravan.node.service;

import dev.caravan.drivers.CommandResult;
import dev.caravan.drivers.DriverException;
import dev.caravan.integrations.consul.Caller;
import dev.caravan.integrations.consul.ConsulClient;
import dev.caravan.integrations.http.Call;
import dev.caravan.model.job.Check;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one script check inside its task, on a virtual thread, and tells Consul each result. */
public final class ScriptCheck {
    private static final Logger LOG = LoggerFactory.getLogger(ScriptCheck.class);
    private static final Duration SHORT_PAUSE = Duration.ofMillis(500);
    private static final int MAX_OUTPUT_CHARS = 4096;

    /** Runs commands in an allocation's tasks. */
    public interface Tasks {
        /** Nothing if the task does not run. */
        Optional<CommandResult> exec(String task, List<String> command, Duration timeout)
                throws DriverException, InterruptedException;
    }

    private record Outcome(String status, String output) {}

    private final String id;
    private final PlannedCheck planned;
    private final Tasks tasks;
    private final ConsulClient consul;
    private final Caller caller;
    private final Thread thread = Thread.ofVirtual().name("script-check").unstarted(this::run);

    ScriptCheck(String id, PlannedCheck planned, Tasks tasks, ConsulClient consul, Caller caller) {
        this.id = id;
        this.planned = planned;
        this.tasks = tasks;
        this.consul = consul;
        this.caller = caller;
    }

    boolean reportsAs(Caller other) {
        return caller.equals(other);
    }

    void start() {
        thread.start();
    }

    void stop() {
        thread.interrupt();
    }

    private void run() {
        try {
            Optional<Outcome> outcome = probe();
            // Until its task first runs, the check keeps its initial status.
            for (; outcome.isEmpty(); outcome = probe()) Thread.sleep(SHORT_PAUSE);
            while (true) {
                tell(outcome.orElseGet(() -> new Outcome("critical", "the task is not running")));
                Thread.sleep(
                        outcome.isEmpty()
                                ? SHORT_PAUSE.multipliedBy(2)
                                : planned.check().interval());
                outcome = probe();
            }
        } catch (InterruptedException _) {
            // The check is no longer wanted.
        }
    }

    private Optional<Outcome> probe() throws InterruptedException {
        Check check = planned.check();
        List<String> command =
                Stream.concat(Stream.of(check.command()), check.args().stream()).toList();
        try {
            return tasks.exec(planned.restarts(), command, check.timeout())
                    .map(result -> new Outcome(
                            switch (result.exitCode()) {
                                case 0 -> "passing";
                                case 1 -> "warning";
                                default -> "critical";
                            },
                            result.output()
                                    .substring(Math.max(0, result.output().length() - MAX_OUTPUT_CHARS))));
        } catch (DriverException e) {
            return Optional.of(new Outcome("critical", String.valueOf(e.getMessage())));
        }
    }

    private void tell(Outcome outcome) throws InterruptedException {
        try {
            consul.call(Call.put("/v1/agent/check/update/" + id).json(outcome), caller);
        } catch (IOException e) {
            LOG.debug("cannot update check {} in Consul: {}", id, e.getMessage());
        }
    }
}
