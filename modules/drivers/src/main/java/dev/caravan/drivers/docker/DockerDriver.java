package dev.caravan.drivers.docker;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.DriverException;
import dev.caravan.drivers.Fingerprint;
import dev.caravan.drivers.RunningTask;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskOrigin;
import dev.caravan.drivers.docker.engine.Engine;
import dev.caravan.drivers.docker.engine.EngineException;
import dev.caravan.model.codec.Fields;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs each task as a container. The engine is its parent, so it needs nothing of the node's supervisor. */
final class DockerDriver implements Driver {
    private final DockerSettings settings;
    private final Ledger ledger;
    private final Containers containers;
    private final Images images;
    private final EngineFingerprint fingerprint;
    private volatile Instant nextSweep;

    DockerDriver(DockerSettings settings, Path folder) {
        this.settings = settings;
        var engine = new Engine(settings.endpoint());
        ledger = new Ledger(folder);
        containers = new Containers(engine, ledger, settings.cleanup());
        images = new Images(engine, settings);
        fingerprint = new EngineFingerprint(engine, settings);
        nextSweep = Instant.now().plus(settings.cleanup().period());
    }

    @Override
    public Fingerprint fingerprint() {
        Fingerprint found = fingerprint.take();
        // The node asks regularly, which spares the driver a timer that it would have to stop.
        if (found.healthy() && settings.cleanup().dangling() && !Instant.now().isBefore(nextSweep)) {
            nextSweep = Instant.now().plus(settings.cleanup().period());
            Thread.startVirtualThread(containers::removeDangling);
        }
        return found;
    }

    @Override
    public boolean isolatesFiles() {
        return true;
    }

    @Override
    public void validate(Map<String, Object> config) throws DriverException {
        DockerConfig.read(config);
    }

    @Override
    public void prepare(TaskLaunch task, Consumer<String> progress) throws DriverException, InterruptedException {
        ContainerPlan plan = plan(task);
        plan.check();
        images.provide(plan.config().image(), task.taskFolder().resolve("local"), progress);
    }

    @Override
    public RunningTask start(TaskLaunch task) throws DriverException, InterruptedException {
        ContainerPlan plan = plan(task);
        int attempts = plan.config().containerExistsAttempts();
        String id = "";
        boolean started = false;
        try {
            ledger.open(task.id());
            id = containers.create(
                    plan.name(), plan.describe(), attempts > 0 ? attempts : settings.containerExistsAttempts());
            Ledger.Run run = plan.run(id);
            ledger.save(task.id(), run);
            containers.start(id);
            started = true;
            return DockerTask.watch(task.id(), run, containers, images);
        } catch (IOException e) {
            throw failure(id.isEmpty() ? "create the container" : "start the container", e);
        } finally {
            if (!started) containers.discard(task.id(), id);
        }
    }

    @Override
    public Optional<RunningTask> recover(String id) throws DriverException {
        Optional<Ledger.Run> run;
        try {
            run = ledger.load(id);
        } catch (IOException e) {
            throw failure("read the container's record", e);
        }
        if (run.isEmpty() || neverStarted(run.get())) {
            containers.discard(id, run.map(Ledger.Run::containerId).orElse(""));
            return Optional.empty();
        }
        return Optional.of(DockerTask.watch(id, run.get(), containers, images));
    }

    /** The engine lets a container join no network namespace but another container's. */
    @Override
    public Optional<Path> createNetwork(TaskOrigin origin, String hostname)
            throws DriverException, InterruptedException {
        String name = ContainerPlan.infraName(origin.allocationId());
        try {
            ledger.open(name);
            Optional<Path> existing = namespaceOf(name);
            if (existing.isPresent()) return existing;
            ImageName image = ImageName.parse(settings.infraImage());
            images.provideInfra(image);
            Fields description = new Fields()
                    .put("Image", image.toString())
                    .put("Hostname", ContainerPlan.infraHostname(origin.allocationId(), hostname))
                    .put("Labels", Labels.of(origin, settings.extraLabels(), ledger, name))
                    .put("HostConfig", Map.of("NetworkMode", "none"));
            containers.start(containers.create(name, description, settings.containerExistsAttempts()));
            return Optional.of(
                    namespaceOf(name).orElseThrow(() -> new IOException("infra_image " + image + " ended at once")));
        } catch (IOException e) {
            throw failure("make the allocation's network", e);
        }
    }

    @Override
    public void destroyNetwork(String allocationId) {
        String name = ContainerPlan.infraName(allocationId);
        if (ledger.has(name)) containers.discard(name, name);
    }

    private ContainerPlan plan(TaskLaunch task) throws DriverException {
        return new ContainerPlan(task, DockerConfig.read(task.config()), settings, ledger);
    }

    private boolean neverStarted(Ledger.Run run) {
        try {
            return containers
                    .inspect(run.containerId())
                    .filter(found -> found.at("State", "Status").text().equals("created"))
                    .isPresent();
        } catch (IOException _) {
            // The engine may be back soon, with the container still running.
            return false;
        }
    }

    private Optional<Path> namespaceOf(String container) throws IOException {
        return containers
                .inspect(container)
                .filter(found -> found.at("State", "Running").flag())
                .map(found -> Path.of(found.at("NetworkSettings", "SandboxKey").text()));
    }

    static DriverException failure(String action, IOException cause) {
        String message = "cannot " + action + ": " + cause.getMessage();
        return cause instanceof EngineException refusal && refusal.isLasting()
                ? DriverException.permanent(message, cause)
                : DriverException.recoverable(message, cause);
    }
}
