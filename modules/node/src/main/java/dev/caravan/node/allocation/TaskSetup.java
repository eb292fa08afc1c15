package dev.caravan.node.allocation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.drivers.Driver;
import dev.caravan.drivers.TaskLaunch;
import dev.caravan.drivers.TaskNetwork;
import dev.caravan.drivers.TaskOrigin;
import dev.caravan.linux.CgroupLimits;
import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Artifact;
import dev.caravan.model.job.DispatchPayload;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.LogConfig;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.Template;
import dev.caravan.model.node.NodeResources;
import dev.caravan.model.session.Query;
import dev.caravan.node.artifact.ArtifactException;
import dev.caravan.node.artifact.Artifacts;
import dev.caravan.node.consul.TaskConsul;
import dev.caravan.node.environment.Environment;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.node.identity.TaskIdentities;
import dev.caravan.node.network.AllocationNetwork;
import dev.caravan.node.secret.Redaction;
import dev.caravan.node.secret.SecretFailure;
import dev.caravan.node.secret.Secrets;
import dev.caravan.node.template.TaskTemplates;
import dev.caravan.node.template.TemplateFailure;
import dev.caravan.node.template.TemplateSite;
import dev.caravan.node.vault.TaskVault;
import dev.caravan.supervisor.LogSettings;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what a task needs before it can run: its payload, secrets, artifacts, templates and environment. Safe for any thread. */
final class TaskSetup {
    private static final long MB = 1024 * 1024;
    private static final AllocFolder.Ownership PAYLOAD = new AllocFolder.Ownership(0666, null, null);

    private final String name;
    private final Supplier<Allocation> allocation;
    private final AllocationNetwork network;
    private final TaskIdentities identities;
    private final TaskConsul consul;
    private final @Nullable TaskVault vault;
    private final Facilities facilities;
    private final AllocFolder folder;
    private volatile @Nullable Map<String, String> secrets;
    private @Nullable TaskTemplates templates;
    private boolean closed;

    TaskSetup(
            String name,
            Supplier<Allocation> allocation,
            AllocationNetwork network,
            TaskIdentities identities,
            TaskConsul consul,
            @Nullable TaskVault vault,
            Facilities facilities) {
        this.consul = consul;
        this.vault = vault;
        this.identities = identities;
        this.network = network;
        this.name = name;
        this.allocation = allocation;
        this.facilities = facilities;
        folder = facilities.folderOf(allocation.get().id());
    }

    Task task() {
        return allocation.get().group().task(name).orElseThrow();
    }

    /** The driver's name for one run. */
    String runId(int run) {
        String safe = URLEncoder.encode(name, UTF_8);
        return allocation.get().id() + "."
                + (safe.length() <= 128 ? safe : Id.hashOf(name).toString()) + "." + run;
    }

    void writePayload() throws IOException {
        DispatchPayload wanted = task().dispatchPayload();
        Bytes payload = allocation.get().job().payload();
        if (wanted == null || wanted.file().isEmpty() || payload.isEmpty()) return;
        AllocFolder.write(
                folder.confine(Path.of(folder.local(name) + "/" + wanted.file())), payload.toArray(), PAYLOAD);
    }

    /** Fetches the secrets, once for all runs. */
    void awaitSecrets(Consumer<String> waitingFor) throws SecretFailure, InterruptedException {
        if (secrets != null || task().secrets().isEmpty()) return;
        secrets = new Secrets(
                        reader(),
                        environmentWith(Map.of()),
                        facilities.watches(),
                        vault,
                        facilities.secretPlugins(),
                        waitingFor)
                .await(task().secrets());
    }

    /** For an event: an error may quote what the task was given. */
    String messageOf(Exception failure) {
        return redact(String.valueOf(failure.getMessage()));
    }

    String redact(String message) {
        Stream<String> ofBlocks = requireNonNullElse(secrets, Map.<String, String>of()).values().stream();
        return Redaction.of(message, vault == null ? ofBlocks : Stream.concat(ofBlocks, vault.secretTexts().stream()));
    }

    void fetchArtifacts() throws ArtifactException, InterruptedException {
        Task task = task();
        Environment environment = environmentWith(Map.of());
        boolean runsAsNobody = task.user().isEmpty() && Set.of("exec", "java").contains(task.driver());
        String user = runsAsNobody ? "nobody" : environment.fill(task.user());
        var artifacts = new Artifacts(facilities.config().downloading(), folder, name, user, environment);
        for (Artifact artifact : task.artifacts()) artifacts.fetch(artifact);
    }

    /** Starts the templates unless they run already, and waits for their files. */
    void awaitTemplates(Map<String, String> digests, TaskTemplates.Listener listener)
            throws TemplateFailure, InterruptedException {
        if (task().templates().isEmpty()) return;
        TaskTemplates running;
        synchronized (this) {
            if (closed) throw new InterruptedException();
            if (templates == null) templates = TaskTemplates.start(task().templates(), site(), digests, listener);
            running = templates;
        }
        running.awaitRendered();
    }

    synchronized boolean templatesAreCurrent() {
        return templates == null || templates.areCurrent();
    }

    synchronized void stopTemplates() {
        if (templates != null) templates.close();
        templates = null;
    }

    synchronized void close() {
        closed = true;
        stopTemplates();
    }

    Environment environment() throws TemplateFailure {
        boolean fromTemplates = task().templates().stream().anyMatch(Template::envvars);
        return environmentWith(fromTemplates ? TaskTemplates.variables(task().templates(), site()) : Map.of());
    }

    /** As much of the environment as can be had now. */
    Environment environmentSoFar() {
        try {
            return environment();
        } catch (TemplateFailure _) {
            return environmentWith(Map.of());
        }
    }

    /** @throws IllegalArgumentException if the driver's config or a mount refers to something unknown */
    TaskLaunch launch(int run) throws TemplateFailure {
        Task task = task();
        Environment environment = environment();
        LogConfig logs = task.logConfig();
        AllocatedResources.TaskShare share =
                requireNonNull(allocation.get().resources().tasks().get(name));
        NodeResources.Cpu cpu = facilities.profile().get().nodeResources().cpu();
        return new TaskLaunch(
                runId(run),
                origin(),
                environment.fillConfig(task.config()),
                environment.variables(),
                environment.inherited(),
                environment.fill(task.user()),
                folder.task(name),
                limits(share),
                (double) share.cpuMhz() * cpu.totalCpuCores() / Math.max(1, cpu.cpuShares()),
                logs.disabled()
                        ? null
                        : new LogSettings(folder.logs(), name, logs.maxFiles(), logs.maxFileSizeMb() * MB),
                VolumeMounts.of(allocation.get(), task, environment),
                new TaskNetwork(ports(), dns(environment).or(network::dns).orElse(null), network.shared()));
    }

    TaskOrigin origin() {
        Allocation current = allocation.get();
        Job job = current.job();
        return new TaskOrigin(
                current.id().toString(),
                job.namespace(),
                job.id(),
                job.name(),
                job.parentId(),
                current.taskGroup(),
                name,
                current.nodeId().toString(),
                facilities.config().name());
    }

    private Optional<TaskNetwork.Dns> dns(Environment environment) {
        return Stream.concat(allocation.get().group().networks().stream(), task().resources().networks().stream())
                .flatMap(block -> Stream.ofNullable(block.dns()))
                .findFirst()
                .map(dns -> new TaskNetwork.Dns(
                        environment.fill(dns.servers()),
                        environment.fill(dns.searches()),
                        environment.fill(dns.options())));
    }

    private List<TaskNetwork.Port> ports() {
        return allocation.get().resources().ports().stream()
                .filter(port -> port.task().isEmpty() || port.task().equals(name))
                .map(port -> new TaskNetwork.Port(
                        port.label(),
                        port.hostIp(),
                        port.value(),
                        port.to(),
                        !port.task().isEmpty()))
                .toList();
    }

    private static CgroupLimits limits(AllocatedResources.TaskShare share) {
        boolean oversubscribed = share.memoryMaxMb() != 0;
        long hardMb = oversubscribed ? Math.max(0, share.memoryMaxMb()) : share.memoryMb();
        return new CgroupLimits(
                hardMb * MB, oversubscribed ? share.memoryMb() * MB : 0, (int) share.cpuMhz(), share.cores());
    }

    private Query.Reader reader() {
        return new Query.Reader(allocation.get().jobKey(), allocation.get().taskGroup(), name);
    }

    private TemplateSite site() {
        return new TemplateSite(
                reader(),
                folder,
                environmentWith(Map.of()),
                facilities.config().templating(),
                facilities.watches(),
                facilities.changes(),
                consul,
                vault == null ? null : vault::source);
    }

    private Environment environmentWith(Map<String, String> fromTemplates) {
        Driver driver = facilities.drivers().get(task().driver());
        boolean isolated = driver != null && driver.isolatesFiles();
        var tokens = new TreeMap<>(identities.variables());
        tokens.putAll(consul.variables(isolated));
        if (vault != null) tokens.putAll(vault.token().variables());
        var base = new Environment(
                tokens,
                facilities.inherited(),
                requireNonNullElse(secrets, Map.of()),
                facilities.profile().get(),
                facilities.config().region());

        return Environment.ofTask(allocation.get(), task(), folder, isolated, base, fromTemplates);
    }
}
