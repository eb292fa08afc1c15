package dev.caravan.node.consul;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.integrations.consul.Caller;
import dev.caravan.integrations.consul.ConsulClient;
import dev.caravan.integrations.consul.ConsulConfig;
import dev.caravan.integrations.http.Call;
import dev.caravan.integrations.http.RemoteTls;
import dev.caravan.model.admission.ConsulIdentities;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.Document;
import dev.caravan.model.job.Consul;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.node.lifecycle.Role;
import dev.caravan.node.network.AllocationNetwork;
import dev.caravan.node.service.ConsulService;
import dev.caravan.node.service.ConsulServices;
import dev.caravan.node.template.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives one task what it needs of Consul: tokens and, for its part in the mesh, sockets and files. Safe for any thread. */
public final class TaskConsul {
    private static final Logger LOG = LoggerFactory.getLogger(TaskConsul.class);
    private static final AllocFolder.Ownership READABLE = new AllocFolder.Ownership(0644, null, null);
    private static final Pattern KIND = Pattern.compile("connect-(proxy|ingress|terminating|mesh|native):(.+)");
    private static final String NATIVE = "native";
    private static final Duration REGISTRATION_PATIENCE = Duration.ofSeconds(5);

    /** What the tasks of one allocation share. */
    public record Shared(
            NodeConsul node, ConsulTokens tokens, ConsulSockets sockets, ConsulServices services, AllocFolder folder) {}

    /** The task's part in the mesh, and the service that it plays it for. */
    private record Part(String role, Service service) {}

    private final String name;
    private final Supplier<Allocation> allocation;
    private final Shared shared;

    public TaskConsul(String name, Supplier<Allocation> allocation, Shared shared) {
        this.name = name;
        this.allocation = allocation;
        this.shared = shared;
    }

    /**
     * Waits for as long as Consul is away. A task that uses nothing of it returns at once, and so does one that restarts
     * with all that it needs at hand.
     *
     * @param waiting is told why it waits
     */
    public void prepare(boolean restarting, Consumer<String> waiting) throws IOException, InterruptedException {
        ConsulTokens tokens = shared.tokens;
        List<Service> services = Role.of(task()) == Role.POSTSTOP
                ? List.of()
                : Stream.concat(group().services().stream(), task().services().stream())
                        .filter(Service::usesConsul)
                        .toList();
        if (!restarting && !services.isEmpty())
            Patience.until(
                    "register services",
                    waiting,
                    () -> client().send(
                                    Call.get("/v1/status/leader")
                                            .within(client().config().timeout()),
                                    Caller.AGENT));
        for (Service service : services) {
            if (restarting) tokens.review(tokens.of(service).orElse(""), service.namespace());
            tokens.logIn(service, waiting);
        }
        if (ConsulIdentities.isHeldBy(task())) {
            if (restarting) tokens.review(tokens.ofTask(name), namespace());
            tokens.logIn(name, namespace(), waiting);
            writeSecret("consul_token", tokens.ofTask(name).getBytes(UTF_8));
        }
        Optional<Part> part = part();
        if (part.isEmpty()) return;
        openSocket();
        writeSecret("si_token", tokens.of(part.get().service).orElse("").getBytes(UTF_8));
        if (part.get().role.equals(NATIVE)) shareTlsFiles();
        else bootstrapEnvoy(part.get(), waiting);
    }

    /** Opens the socket again for a task that ran while the agent was away. */
    public void resume() {
        try {
            openSocket();
        } catch (IOException e) {
            LOG.warn("cannot offer Consul's socket in {}: {}", shared.folder.root(), e.getMessage());
        }
    }

    private void openSocket() throws IOException {
        Optional<Part> part = part();
        if (part.isPresent() && hasOwnNetwork())
            shared.sockets.open(part.get().role.equals(NATIVE) ? ConsulSockets.HTTP : ConsulSockets.GRPC);
    }

    /** @param isolated whether the task has a root of its own, and so other paths to its folders */
    public Map<String, String> variables(boolean isolated) {
        var variables = new TreeMap<String, String>();
        variables.put("CONSUL_TOKEN", shared.tokens.ofTask(name));
        variables.put("CONSUL_HTTP_TOKEN", shared.tokens.ofTask(name));
        if (choice().isPresent()) variables.put("CONSUL_NAMESPACE", client().namespaceFor(namespace()));
        part().ifPresent(part -> {
            if (part.role.equals(NATIVE)) {
                addNative(variables, part.service, isolated);
                return;
            }
            String service = part.service.name().replaceAll("[^a-zA-Z0-9_.]", "_");
            variables.put("NOMAD_ENVOY_ADMIN_ADDR_" + service, envoy(part).adminAddress());
            variables.put("NOMAD_ENVOY_READY_ADDR_" + service, envoy(part).readyAddress());
            variables.put("NOMAD_envoy_version", shared.node.facts().envoyVersion());
        });
        variables.values().removeIf(String::isEmpty);
        return variables;
    }

    /** A question of one of its templates, asked with its token. */
    public Source<Document> question(String description, Call call, String otherNamespace) {
        var caller = new Caller(shared.tokens.ofTask(name), otherNamespace.isEmpty() ? namespace() : otherNamespace);
        return shared.node.queries().question(description, call, caller);
    }

    private void addNative(Map<String, String> variables, Service service, boolean isolated) {
        ConsulConfig config = client().config();
        Path allocFolder = isolated ? Path.of("/alloc") : shared.folder.shared();
        Path secrets = isolated ? Path.of("/secrets") : shared.folder.secrets(name);
        variables.put(
                "CONSUL_HTTP_ADDR",
                hasOwnNetwork()
                        ? "unix://" + allocFolder.resolve(ConsulSockets.HTTP)
                        : config.remote().toString());
        shared.tokens
                .of(service)
                .filter(token -> !token.isEmpty())
                .ifPresent(token -> variables.put("CONSUL_HTTP_TOKEN", token));
        if (hasOwnNetwork()) variables.put("CONSUL_TLS_SERVER_NAME", "localhost");
        if (!config.sharesTls()) return;
        variables.put("CONSUL_HTTP_SSL", String.valueOf(config.remote().isSecure()));
        variables.put(
                "CONSUL_HTTP_SSL_VERIFY", String.valueOf(config.remote().tls().verify()));
        tlsFiles()
                .forEach(file ->
                        variables.put(file.variable, secrets.resolve(file.name).toString()));
    }

    private record TlsFile(String variable, String name, String original) {}

    private List<TlsFile> tlsFiles() {
        RemoteTls tls = client().config().remote().tls();
        return Stream.of(
                        new TlsFile("CONSUL_CACERT", "consul_ca_file.pem", tls.authorityFile()),
                        new TlsFile("CONSUL_CLIENT_CERT", "consul_cert_file.pem", tls.certificateFile()),
                        new TlsFile("CONSUL_CLIENT_KEY", "consul_key_file.pem", tls.keyFile()))
                .filter(file -> client().config().sharesTls() && !file.original.isEmpty())
                .toList();
    }

    private void shareTlsFiles() throws IOException {
        for (TlsFile file : tlsFiles()) writeSecret(file.name, Files.readAllBytes(Path.of(file.original)));
    }

    private void bootstrapEnvoy(Part part, Consumer<String> waiting) throws IOException, InterruptedException {
        EnvoyBootstrap envoy = envoy(part);
        var caller = new Caller(shared.tokens.of(part.service).orElse(""), part.service.namespace());
        String id = Patience.until("configure Envoy", waiting, () -> {
            String planned = plannedId(part.service);
            shared.node.registrar().awaitAttempt(REGISTRATION_PATIENCE);
            client().call(Call.get("/v1/agent/service/" + envoy.proxyId(planned)), caller);
            return planned;
        });
        Allocation own = allocation.get();
        Map<String, String> variables = Map.of(
                "NOMAD_ALLOC_ID",
                own.id().toString(),
                "NOMAD_SHORT_ALLOC_ID",
                own.id().shortForm(),
                "NOMAD_ALLOC_NAME",
                own.name(),
                "NOMAD_GROUP_NAME",
                own.taskGroup(),
                "NOMAD_JOB_NAME",
                own.job().name(),
                "NOMAD_JOB_ID",
                own.job().id(),
                "NOMAD_NAMESPACE",
                own.job().namespace(),
                "NOMAD_REGION",
                own.job().region());
        writeSecret("envoy_bootstrap.json", envoy.generate(id, caller, variables));
    }

    /** The allocation plans its services on its own thread, a moment after its network is there. */
    private String plannedId(Service service) throws InterruptedException {
        while (true) {
            Optional<ConsulService> found = shared.services.find(service.name());
            if (found.isPresent()) return found.get().id();
            Thread.sleep(Duration.ofMillis(50));
        }
    }

    private EnvoyBootstrap envoy(Part part) {
        return new EnvoyBootstrap(
                shared.node,
                part.role,
                group().tasks().stream().map(Task::name).toList().indexOf(name),
                hasOwnNetwork());
    }

    private void writeSecret(String file, byte[] content) throws IOException {
        if (content.length > 0)
            AllocFolder.write(shared.folder.confine(shared.folder.secrets(name).resolve(file)), content, READABLE);
    }

    private Optional<Part> part() {
        Matcher kind = KIND.matcher(task().kind());
        if (!kind.matches()) return Optional.empty();
        return group().services().stream()
                .filter(service -> service.connect() != null && service.name().equals(kind.group(2)))
                .findFirst()
                .map(service -> new Part(kind.group(1), service));
    }

    private Optional<Consul> choice() {
        return Stream.concat(Stream.ofNullable(task().consul()), Stream.ofNullable(group().consul()))
                .filter(block -> !block.namespace().isEmpty())
                .findFirst();
    }

    private String namespace() {
        return choice().map(Consul::namespace).orElse("");
    }

    private boolean hasOwnNetwork() {
        return AllocationNetwork.wantedBy(group()).isPresent();
    }

    private ConsulClient client() {
        return shared.node.client();
    }

    private TaskGroup group() {
        return allocation.get().group();
    }

    private Task task() {
        return group().task(name).orElseThrow();
    }
}
