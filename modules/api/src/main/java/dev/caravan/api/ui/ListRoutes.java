package dev.caravan.api.ui;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Capability;
import dev.caravan.acl.VariableRight;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Reads;
import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.StoredVariable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The UI's lists, searched, counted and cut into pages on the server. These routes are no part of the public API. */
public record ListRoutes(Reads reads) {
    static final String PREFIX = "/v1/internal/ui/";

    private record Standing(
            JobCard card,
            Map<String, JobSummary.Group> groups,
            Map<String, AllocMetric> unplaced,
            @Nullable Deployment deployment) {}

    private record Service(String name, String namespace, List<String> tags, int instances) {}

    public List<Route> routes() {
        Permission readJobs = Permission.listing(Capability.READ_JOB);
        return List.of(
                route("overview", Permission.listing(Capability.LIST_JOBS), Overview::of),
                route("jobs", Permission.listing(Capability.LIST_JOBS), ListRoutes::jobs),
                route("job/*job", Permission.inNamespace(Capability.READ_JOB), ListRoutes::standing),
                route("allocations", readJobs, ListRoutes::allocations),
                route("evaluations", readJobs, ListRoutes::evaluations),
                route("services", readJobs, ListRoutes::services),
                route("variables", Permission.ANY_CALLER, ListRoutes::variables),
                route("nodes", Permission.showing(Permission.NODE_READ, Capability.READ_JOB), ListRoutes::nodes));
    }

    private Route route(String name, Permission permission, BiFunction<Request, State, Object> read) {
        return Route.get(
                PREFIX + name, permission, request -> Reply.json(request, read.apply(request, reads.state(request))));
    }

    /** Launched jobs are many, so they are listed under their parent, unless they are what is being looked for. */
    static boolean isListed(StoredJob stored, boolean isSought) {
        return isSought || stored.job().parentId().isEmpty();
    }

    private static Page jobs(Request request, State state) {
        Wanted wanted = Wanted.in(request);
        String kind = request.param("type");
        boolean seeksTrouble = !wanted.status().isEmpty()
                && Arrays.stream(JobHealth.values())
                        .anyMatch(health -> health.needsAttention() && wanted.allows(health));
        Stream<StoredJob> jobs = request.has("parent")
                ? state.childrenOf(new JobKey(request.namespace(), request.param("parent")))
                        .sorted(Comparator.<StoredJob>comparingLong(
                                        child -> child.spec().createIndex())
                                .reversed())
                : state.jobs().all().filter(stored -> isListed(stored, seeksTrouble || wanted.isSearching()));
        return Page.of(
                request,
                jobs.filter(stored -> request.covers(stored.job().namespace())
                        && wanted.isFoundIn(stored.job().id(), stored.job().name())
                        && (kind.isEmpty() || kind.equals(JobCard.kindOf(stored.job())))
                        && (wanted.status().isEmpty() || wanted.allows(JobHealth.of(stored, state)))),
                stored -> JobCard.of(stored, state));
    }

    private static Standing standing(Request request, State state) {
        StoredJob stored = state.jobs().find(request.jobKey()).orElseThrow(() -> Refusal.notFound("job"));
        return new Standing(
                JobCard.of(stored, state),
                state.summaries().at(stored.key()).summary(),
                JobHealth.unplaced(stored, state),
                state.latestDeployment(stored.key())
                        .filter(latest ->
                                latest.jobCreateIndex() == stored.spec().createIndex())
                        .orElse(null));
    }

    private static Page allocations(Request request, State state) {
        Wanted wanted = Wanted.in(request);
        Stream<Allocation> newestFirst;
        if (request.has("job")) newestFirst = state.allocationsOf(namedJob(request)).reversed().stream();
        else if (request.has("node"))
            newestFirst = Id.tryParse(request.param("node")).stream()
                    .flatMap(node -> state.allocationsOn(node).reversed().stream());
        else newestFirst = state.allocationsByAge(Long.MAX_VALUE, true);
        Set<String> namespaces = covered(request, state);
        return Page.of(
                request,
                newestFirst.filter(each -> namespaces.contains(each.job().namespace())
                        && wanted.allows(each.clientStatus())
                        && (wanted.isFoundIn(each.job().id(), each.taskGroup(), each.nodeName())
                                || wanted.isStartOf(each.id()))),
                AllocationStub::of);
    }

    private static Page evaluations(Request request, State state) {
        Wanted wanted = Wanted.in(request);
        Stream<Evaluation> newestFirst = request.has("job")
                ? state.evaluationsOf(namedJob(request)).reversed().stream()
                : state.evaluationsByAge(Long.MAX_VALUE, true);
        Set<String> namespaces = covered(request, state);
        return Page.of(
                request,
                newestFirst.filter(each -> namespaces.contains(each.namespace())
                        && wanted.allows(each.status())
                        && (wanted.isFoundIn(each.jobId(), WireNames.of(each.triggeredBy()))
                                || wanted.isStartOf(each.id()))),
                each -> each);
    }

    private static Page services(Request request, State state) {
        Wanted wanted = Wanted.in(request);
        var services = covered(request, state).stream()
                .flatMap(namespace -> state.serviceNamesIn(namespace).stream()
                        .map(stub -> new Service(stub.serviceName(), namespace, stub.tags(), 0)))
                .filter(service ->
                        wanted.isFoundIn(service.name) || wanted.isFoundIn(service.tags.toArray(String[]::new)));
        return Page.of(
                request,
                services,
                service -> new Service(
                        service.name,
                        service.namespace,
                        service.tags,
                        state.instancesOf(service.namespace, service.name).size()));
    }

    private static Page variables(Request request, State state) {
        Wanted wanted = Wanted.in(request);
        Acl acl = request.acl();
        var variables = state.variables()
                .all()
                .map(StoredVariable::metadata)
                .filter(each -> request.asksFor(each.namespace())
                        && wanted.isFoundIn(each.path())
                        && acl.allowsVariable(each.namespace(), each.path(), VariableRight.LIST));
        // A lock's ID lets its holder release it.
        return Page.of(request, variables, each -> each.withLock(null));
    }

    private static Page nodes(Request request, State state) {
        Wanted wanted = Wanted.in(request);
        Set<String> namespaces = request.flag("with_jobs", false) ? everyVisible(request, state) : Set.of();
        Function<Node, Stream<Allocation>> shown = node -> namespaces.isEmpty()
                ? Stream.empty()
                : state.allocationsOn(node.id()).stream()
                        .filter(each ->
                                each.isLive() && namespaces.contains(each.job().namespace()));
        Stream<Node> nodes;
        if (request.has("id")) nodes = Id.tryParse(request.param("id")).flatMap(state.nodes()::find).stream();
        else if (request.has("job"))
            nodes = hostsOf(namedJob(request), state).filter(_ -> request.maySee(request.namespace()));
        else nodes = state.nodes().all();
        return Page.of(
                request,
                nodes.filter(node -> wanted.allows(NodeCard.Health.of(node))
                                && (isFoundIn(node.profile(), wanted) || wanted.isStartOf(node.id())))
                        .sorted(Comparator.<Node, String>comparing(
                                        node -> node.profile().datacenter())
                                .thenComparing(node -> node.profile().name(), ListRoutes::byNumbersInNames)),
                node -> NodeCard.of(node, state, shown.apply(node)));
    }

    /** So that "web-9" comes before "web-10". */
    private static int byNumbersInNames(String one, String other) {
        int at = 0;
        while (at < one.length() && at < other.length() && one.charAt(at) == other.charAt(at)) at++;
        int digits = digitsFrom(one, at);
        int otherDigits = digitsFrom(other, at);
        boolean inNumber = (digits > 0 && otherDigits > 0) || (at > 0 && isDigit(one.charAt(at - 1)));
        return inNumber && digits != otherDigits ? Integer.compare(digits, otherDigits) : one.compareTo(other);
    }

    private static int digitsFrom(String text, int start) {
        int end = start;
        while (end < text.length() && isDigit(text.charAt(end))) end++;
        return end - start;
    }

    /** Other scripts' digits lie among the letters, so counting them in would make the order circular. */
    private static boolean isDigit(char letter) {
        return letter >= '0' && letter <= '9';
    }

    private static boolean isFoundIn(NodeProfile node, Wanted wanted) {
        return wanted.isFoundIn(node.name(), node.datacenter(), node.nodePool(), node.nodeClass());
    }

    private static Stream<Node> hostsOf(JobKey job, State state) {
        return state.allocationsOf(job).stream()
                .filter(each -> each.isLive())
                .map(Allocation::nodeId)
                .distinct()
                .flatMap(node -> state.nodes().find(node).stream());
    }

    private static JobKey namedJob(Request request) {
        return new JobKey(request.namespace(), request.param("job"));
    }

    private static Set<String> covered(Request request, State state) {
        Set<String> namespaces = everyVisible(request, state);
        namespaces.removeIf(name -> !request.asksFor(name));
        return namespaces;
    }

    private static Set<String> everyVisible(Request request, State state) {
        return state.namespaces()
                .all()
                .map(Namespace::name)
                .filter(request::maySee)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
