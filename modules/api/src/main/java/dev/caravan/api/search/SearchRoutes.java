package dev.caravan.api.search;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Capability;
import dev.caravan.acl.ClusterRight;
import dev.caravan.acl.PoolRight;
import dev.caravan.acl.VariableRight;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.job.ScalingRoutes;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.node.Node;
import dev.caravan.model.node.NodePool;
import dev.caravan.model.quota.QuotaSpec;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.server.ServerSettings;
import dev.caravan.state.State;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The two kinds of search. */
public record SearchRoutes(Reads reads, ServerSettings.SearchLimits limits) {

    private static final List<String> CONTEXTS = List.of(
            "jobs",
            "evals",
            "allocs",
            "nodes",
            "node_pools",
            "deployment",
            "namespaces",
            "scaling_policy",
            "vars",
            "plugins",
            "volumes",
            "host_volumes");

    /** These have no names, so a fuzzy search looks at the start of their IDs. */
    private static final Set<String> NAMELESS = Set.of("evals", "deployment", "scaling_policy", "host_volumes");

    public List<Route> routes() {
        return List.of(
                Route.put("/v1/search", SearchRoutes::maySearch, this::byPrefix),
                Route.put("/v1/search/fuzzy", SearchRoutes::maySearch, this::fuzzy));
    }

    private static boolean maySearch(Request request) {
        return !openContexts(request, request.json(ClusterBodies.Search.class)).isEmpty();
    }

    /** Those asked for in which the caller could find something. */
    private static List<String> openContexts(Request request, ClusterBodies.Search search) {
        Acl acl = request.acl();
        return contexts(search.context()).stream()
                .filter(context -> switch (context) {
                    case "nodes" -> acl.allows(ClusterRight.NODE_READ);
                    case "node_pools" -> acl.allowsSomePool();
                    case "quotas" -> acl.allows(ClusterRight.QUOTA_READ);
                    case "plugins" -> acl.allows(ClusterRight.PLUGIN_LIST);
                    case "vars" -> acl.allowsSomeVariable(request.namespace());
                    default -> Permission.listing(capabilitiesFor(context)).allows(request);
                })
                .toList();
    }

    private static Capability[] capabilitiesFor(String context) {
        return switch (context) {
            case "namespaces" -> Capability.values();

            case "volumes" ->
                new Capability[] {
                    Capability.CSI_LIST_VOLUME, Capability.CSI_READ_VOLUME, Capability.LIST_JOBS, Capability.READ_JOB
                };
            case "host_volumes" -> new Capability[] {Capability.HOST_VOLUME_READ};
            default -> new Capability[] {Capability.READ_JOB};
        };
    }

    /** The namespaces whose rows a search of the context may show. */
    private static Predicate<String> scope(String context, Request request) {
        Permission permission = Permission.listing(capabilitiesFor(context));
        return namespace -> request.asksFor(namespace) && permission.shows(request.acl(), namespace);
    }

    private static Stream<VariableKey> variables(String prefix, Request request, State state) {
        return state.namespaces()
                .all()
                .map(Namespace::name)
                .filter(request::asksFor)
                .flatMap(namespace -> state.variablesUnder(namespace, prefix))
                .map(variable -> new VariableKey(variable.namespace(), variable.path()))
                .filter(key -> request.acl().allowsVariable(key.namespace(), key.path(), VariableRight.LIST));
    }

    private static List<String> contexts(String asked) {
        if (asked.isEmpty() || asked.equals("all")) return CONTEXTS;
        // As in Nomad's community edition, "all" leaves quotas out.
        if (CONTEXTS.contains(asked) || asked.equals("quotas")) return List.of(asked);
        throw HttpError.badRequest(
                "the context must be \"all\", \"quotas\" or one of %s, not \"%s\"".formatted(CONTEXTS, asked));
    }

    private Reply byPrefix(Request request) {
        ClusterBodies.Search search = request.json(ClusterBodies.Search.class);
        State state = reads.state(request);
        Map<String, List<String>> matches = new TreeMap<>();
        Map<String, Boolean> truncations = new TreeMap<>();
        for (String context : openContexts(request, search)) {
            List<String> found = ids(context, search.prefix(), request, state)
                    .limit(limits.prefixMatches() + 1)
                    .toList();
            matches.put(context, found.subList(0, Math.min(found.size(), limits.prefixMatches())));
            truncations.put(context, found.size() > limits.prefixMatches());
        }
        return reads.headed(
                Reply.json(request, new ClusterBodies.PrefixMatches(matches, truncations, state.index())),
                state.index());
    }

    private static Stream<String> ids(String context, String prefix, Request request, State state) {
        Predicate<String> scope = scope(context, request);
        Stream<String> namespaces =
                state.namespaces().all().map(Namespace::name).filter(scope);
        Stream<?> found = switch (context) {
            case "jobs" ->
                namespaces
                        .flatMap(namespace -> state.jobsIn(namespace, prefix))
                        .map(stored -> stored.job().id());
            case "vars" -> variables(prefix, request, state).map(VariableKey::path);
            case "evals" ->
                Listing.withIdPrefix(state.evaluations(), prefix)
                        .filter(each -> scope.test(each.namespace()))
                        .map(Evaluation::id);
            case "allocs" ->
                Listing.withIdPrefix(state.allocations(), prefix)
                        .filter(each -> scope.test(each.job().namespace()))
                        .map(Allocation::id);
            case "deployment" ->
                Listing.withIdPrefix(state.deployments(), prefix)
                        .filter(each -> scope.test(each.namespace()))
                        .map(Deployment::id);
            case "host_volumes" ->
                Listing.withIdPrefix(state.volumes(), prefix)
                        .filter(each -> scope.test(each.namespace()))
                        .map(DynamicVolume::key);
            case "nodes" -> Listing.withIdPrefix(state.nodes(), prefix).map(Node::id);
            case "node_pools" ->
                state.nodePools()
                        .all()
                        .map(NodePool::name)
                        .filter(name -> name.startsWith(prefix) && request.acl().allowsPool(name, PoolRight.READ));
            case "namespaces" ->
                state.namespaces()
                        .all()
                        .map(Namespace::name)
                        .filter(name -> name.startsWith(prefix) && request.acl().seesNamespace(name));
            case "quotas" -> state.quotas().all().map(QuotaSpec::name).filter(name -> name.startsWith(prefix));
            case "scaling_policy" ->
                ScalingRoutes.policies(namespaces.flatMap(namespace -> state.jobsIn(namespace, "")))
                        .map(Scaling::id)
                        .filter(id -> id.startsWith(prefix));
            default -> Stream.empty();
        };
        return found.map(Object::toString);
    }

    private Reply fuzzy(Request request) {
        if (!limits.fuzzy()) throw HttpError.badRequest("fuzzy search is not enabled");
        ClusterBodies.Search search = request.json(ClusterBodies.Search.class);
        if (search.text().length() < limits.shortestText()) {
            throw HttpError.badRequest("fuzzy search query must be at least %d characters, got %d"
                    .formatted(limits.shortestText(), search.text().length()));
        }
        State state = reads.state(request);
        FuzzyMatches matches = new FuzzyMatches(search.text(), limits.fuzzyMatches());
        for (String context : openContexts(request, search)) {
            matches.begin(context);
            if (NAMELESS.contains(context)) {
                ids(context, search.text(), request, state)
                        .limit(limits.fuzzyMatches() + 1)
                        .forEach(id -> matches.offer(context, id));
            } else {
                offerNames(context, request, state, matches);
            }
        }
        return reads.headed(Reply.json(request, matches.result(state.index())), state.index());
    }

    private static void offerNames(String context, Request request, State state, FuzzyMatches matches) {
        Predicate<String> scope = scope(context, request);
        switch (context) {
            case "jobs" ->
                state.jobs()
                        .all()
                        .map(StoredJob::job)
                        .filter(job -> scope.test(job.namespace()))
                        .forEach(job -> offer(job, matches));
            case "allocs" ->
                state.allocations()
                        .all()
                        .filter(each -> scope.test(each.job().namespace()))
                        .takeWhile(_ -> !matches.hasEnough())
                        .forEach(each ->
                                matches.offer(context, each.name(), each.job().namespace(), each.id()));
            case "nodes" ->
                state.nodes()
                        .all()
                        .forEach(node -> matches.offer(context, node.profile().name(), node.id()));
            case "vars" ->
                variables("", request, state)
                        .forEach(key -> matches.offer(context, key.path(), key.namespace(), key.path()));
            default -> ids(context, "", request, state).forEach(name -> matches.offer(context, name));
        }
    }

    private static void offer(Job job, FuzzyMatches matches) {
        String namespace = job.namespace();
        matches.offer("jobs", job.name(), namespace, job.id());

        for (TaskGroup group : job.taskGroups()) {
            matches.offer("groups", group.name(), namespace, job.id());
            group.services()
                    .forEach(service -> matches.offer("services", service.name(), namespace, job.id(), group.name()));
            for (Task task : group.tasks()) {
                matches.offer("tasks", task.name(), namespace, job.id(), group.name());
                Object[] scope = {namespace, job.id(), group.name(), task.name()};
                task.services().forEach(service -> matches.offer("services", service.name(), scope));
                if (task.config().get("image") instanceof String image) matches.offer("images", image, scope);
                if (task.config().get("command") instanceof String command) matches.offer("commands", command, scope);
                if (task.config().get("class") instanceof String name) matches.offer("classes", name, scope);
            }
        }
    }
}
