package dev.caravan.api.ui;

import dev.caravan.acl.Acl;
import dev.caravan.acl.Capability;
import dev.caravan.acl.ClusterRight;
import dev.caravan.acl.VariableRight;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.job.JobFileRoutes;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Reads;
import dev.caravan.hcl.source.HclException;
import dev.caravan.hcl.source.Source;
import dev.caravan.jobspec.JobFile;
import dev.caravan.jobspec.Variables;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Submission;
import dev.caravan.model.validation.Problems;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.State;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the UI needs besides lists: word of changes, the token's rights, and a check of the file being edited. */
public record SessionRoutes(Server server, Reads reads) {
    private static final Pattern API_JSON = Pattern.compile("\\s*\\{.*\"(Job|ID)\"\\s*:.*", Pattern.DOTALL);

    private record Rights(
            boolean aclsEnabled, boolean management, List<String> cluster, Map<String, List<String>> namespaces) {}

    private record Draft(String source, String variables, Map<String, String> variableFlags) {}

    /** @param job as JSON text, or empty if there are errors */
    private record Checked(
            String id,
            String namespace,
            String job,
            @Nullable Submission submission,
            String errors,
            String warnings) {}

    public List<Route> routes() {
        String prefix = ListRoutes.PREFIX;
        return List.of(
                Route.get(
                        prefix + "pulse",
                        Permission.ANYONE,
                        reads.of(
                                _ -> List.<WatchKey>of(WatchKey.Any.values()),
                                (_, state) -> Found.of(state.index(), null))),
                Route.get(
                        prefix + "rights",
                        Permission.ANYONE,
                        request -> Reply.json(request, rights(request.acl(), reads.state(request)))),
                Route.get(
                        prefix + "rights/variable",
                        Permission.ANY_CALLER,
                        request -> Reply.json(
                                request,
                                held(
                                        VariableRight.values(),
                                        right -> request.acl()
                                                .allowsVariable(request.namespace(), request.param("path"), right)))),
                Route.put(prefix + "job-file", SessionRoutes::mayParseSomewhere, this::check));
    }

    private static boolean mayParseSomewhere(Request request) {
        return Stream.of(Capability.PARSE_JOB, Capability.SUBMIT_JOB, Capability.REGISTER_JOB, Capability.PLAN_JOB)
                .anyMatch(request.acl()::allowsInSomeNamespace);
    }

    private Rights rights(Acl acl, State state) {
        Map<String, List<String>> namespaces = new TreeMap<>();
        for (String name : state.namespaces().rows().keySet()) {
            List<String> held = new ArrayList<>(held(Capability.values(), capability -> acl.allows(name, capability)));
            if (acl.allowsSomeVariable(name)) held.add("variables");
            if (acl.allowsWritingSomeVariable(name)) held.add("write-variables");
            if (!held.isEmpty()) namespaces.put(name, held);
        }
        return new Rights(
                server.acls().areOn(), acl.isManagement(), held(ClusterRight.values(), acl::allows), namespaces);
    }

    private static <R extends Enum<R>> List<String> held(R[] rights, Predicate<R> isHeld) {
        return Arrays.stream(rights).filter(isHeld).map(WireNames::of).toList();
    }

    private Reply check(Request request) {
        JobFile file;
        try {
            file = parse(request.json(Draft.class));
        } catch (HclException e) {
            return Reply.json(request, new Checked("", "", "", null, String.valueOf(e.getMessage()), ""));
        }
        // A job that is being edited stays in its namespace, unless its file names another.
        Job job = file.job().namespace().isEmpty() ? file.job().withNamespace(request.namespace()) : file.job();
        if (!request.acl().seesNamespace(job.namespace())) throw HttpError.permissionDenied();
        Problems problems = server.jobs().admit(job).problems();
        return Reply.json(
                request,
                new Checked(
                        job.id(),
                        job.namespace(),
                        problems.hasErrors() ? "" : JsonCodec.writeString(job),
                        file.submission(),
                        file.explain(problems.errors()),
                        file.explain(problems.warnings())));
    }

    private static JobFile parse(Draft draft) {
        Source source = Source.of("job", draft.source);
        if (API_JSON.matcher(draft.source).matches()) return JobFile.parseJson(source);
        var variables =
                new Variables(draft.variableFlags, List.of(Source.of("variables", draft.variables)), Map.of(), false);
        return JobFile.parseHcl(source, new JobFile.Options(variables, JobFileRoutes.NO_FILES));
    }
}
