package dev.caravan.drivers.docker;

import dev.caravan.drivers.Command;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.RunningCommand;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskAddress;
import dev.caravan.drivers.TaskExit;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskUsage;
import dev.caravan.drivers.docker.engine.EngineException;
import dev.caravan.drivers.docker.engine.Request;
import dev.caravan.linux.Signal;
import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a docker task. A thread of its own waits for the container's end, through any outage of the engine. */
final class DockerTask implements RunningTask {
    private static final Logger LOG = LoggerFactory.getLogger(DockerTask.class);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final String entry;
    private final Ledger.Run run;
    private final Containers containers;
    private final Images images;
    private final CompletableFuture<TaskExit> exit = new CompletableFuture<>();
    private volatile Facts facts = new Facts("", "", Optional.empty());

    /** What the engine has told of the container, and does not change. */
    private record Facts(String imageId, String stopSignal, Optional<TaskAddress> address) {}

    private DockerTask(String entry, Ledger.Run run, Containers containers, Images images) {
        this.entry = entry;
        this.run = run;
        this.containers = containers;
        this.images = images;
    }

    static DockerTask watch(String entry, Ledger.Run run, Containers containers, Images images) {
        var task = new DockerTask(entry, run, containers, images);
        try {
            task.inspect();
        } catch (IOException e) {
            LOG.warn("cannot inspect container {} yet: {}", run.containerId(), e.getMessage());
        }
        Thread.ofVirtual().name("container").start(task::follow);
        return task;
    }

    @Override
    public CompletableFuture<TaskExit> exit() {
        return exit;
    }

    @Override
    public void interrupt(@Nullable Signal signal) throws DriverException {
        String usual = facts.stopSignal.isEmpty() ? Signal.SIGTERM.name() : facts.stopSignal;
        send(signal == null ? usual : signal.name());
    }

    @Override
    public void kill() throws DriverException {
        signal(Signal.SIGKILL);
    }

    @Override
    public void signal(Signal signal) throws DriverException {
        send(signal.name());
    }

    @Override
    public TaskUsage usage() throws DriverException {
        Request request = Request.get("containers", run.containerId(), "stats")
                .query("stream", false)
                .query("one-shot", true);
        try {
            Document stats = containers.engine().call(request, PATIENCE);
            Document memory = stats.at("memory_stats", "stats");
            Document cpu = stats.at("cpu_stats", "cpu_usage");
            return new TaskUsage(
                    // The names of cgroup v1 and v2, of which one is there.
                    memory.at("total_rss").number() + memory.at("anon").number(),
                    memory.at("total_swap").number(),
                    Duration.ofNanos(cpu.at("usage_in_usermode").number()),
                    Duration.ofNanos(cpu.at("usage_in_kernelmode").number()));
        } catch (IOException e) {
            throw DockerDriver.failure("measure the container", e);
        }
    }

    @Override
    public Optional<TaskAddress> address() {
        return facts.address;
    }

    @Override
    public RunningCommand enter(TaskLaunch task, Command command) throws DriverException {
        try {
            return ContainerCommand.start(containers.engine(), run.containerId(), command);
        } catch (IOException e) {
            throw DockerDriver.failure("run the command in the container", e);
        }
    }

    @Override
    public void destroy() {
        boolean kept = exit.isDone() && !containers.cleanup().containers();
        containers.discard(entry, kept ? "" : run.containerId());
        images.release(facts.imageId);
    }

    private void send(String signal) throws DriverException {
        try {
            containers
                    .engine()
                    .call(Request.post("containers", run.containerId(), "kill").query("signal", signal), PATIENCE);
        } catch (IOException e) {
            boolean ended = e instanceof EngineException refusal && (refusal.isConflict() || refusal.isNotFound());
            if (!ended) throw DockerDriver.failure("send " + signal + " to the container", e);
        }
    }

    private void follow() {
        try {
            Optional<LogCollector> logs = run.logs()
                    .map(settings -> LogCollector.start(
                            containers.engine(),
                            run,
                            settings,
                            containers.ledger().folder().resolve(entry)));
            TaskExit end = awaitEnd();
            if (logs.isPresent()) logs.get().finish();
            exit.complete(end);
        } catch (InterruptedException | RuntimeException e) {
            exit.completeExceptionally(e);
        }
    }

    private TaskExit awaitEnd() throws InterruptedException {
        while (containers.ledger().has(entry)) {
            try {
                containers.engine().call(Request.post("containers", run.containerId(), "wait"), null);
                Document state = inspect().at("State");
                if (!state.at("Running").flag()) {
                    int code = (int) state.at("ExitCode").number();
                    return new TaskExit(
                            code,
                            0,
                            code != 0 && state.at("OOMKilled").flag(),
                            state.at("Error").text());
                }
            } catch (IOException e) {
                if (e instanceof EngineException refusal && refusal.isNotFound()) break;
                LOG.debug("cannot wait for container {}: {}", run.containerId(), e.getMessage());
            }
            Thread.sleep(RETRY_PAUSE);
        }
        return TaskExit.unknown("the container was removed from the Docker engine");
    }

    private Document inspect() throws IOException {
        Document container = containers.engine().call(Request.get("containers", run.containerId(), "json"), PATIENCE);
        facts = new Facts(
                container.at("Image").text(),
                container.at("Config", "StopSignal").text(),
                address(container.at("NetworkSettings", "Networks")));
        return container;
    }

    /** An address on any network but the engine's own bridge is taken to be one that others can reach. */
    private Optional<TaskAddress> address(Document networks) {
        for (String name : networks.names()) {
            String address = networks.at(name, run.advertiseIpv6() ? "GlobalIPv6Address" : "IPAddress")
                    .text();
            boolean advertised = run.advertiseIpv6() || !name.equals("bridge");
            if (!address.isEmpty()) return Optional.of(new TaskAddress(address, run.ports(), advertised));
        }
        return Optional.empty();
    }
}
