package dev.caravan.api.job;

import dev.caravan.acl.Capability;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Reads;
import dev.caravan.model.Id;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.Node;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.JobDiagnosis;
import dev.caravan.model.view.Rebalance;
import dev.caravan.scheduler.Diagnosis;
import dev.caravan.scheduler.Rebalancing;
import dev.caravan.server.Server;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.command.MoveCommand;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Asking why a job's work is where it is, or nowhere, and having it moved. Neither plans on the leader's thread. */
public record JobPlacementRoutes(Server server, Reads reads) {
    public List<Route> routes() {
        Permission why = Permission.inNamespace(Capability.READ_JOB)
                .and(request -> request.param("node").isEmpty() || Permission.NODE_READ.allows(request));
        return List.of(
                Route.get("/v1/job/*job/why", why, this::why),
                Route.put("/v1/job/*job/rebalance", Permission.inNamespace(Capability.SUBMIT_JOB), this::rebalance));
    }

    private Reply why(Request request) {
        State state = reads.state(request);
        StoredJob stored = jobOf(request, state);
        JobDiagnosis diagnosis = new Diagnosis(state, stored, nodeOf(request.param("node"), state))
                .of(groupsOf(request.param("group"), stored.job()), Instant.now());
        return reads.headed(
                Reply.json(request, Permission.NODE_READ.allows(request) ? diagnosis : diagnosis.withoutNodeDetails()),
                state.index());
    }

    private Reply rebalance(Request request) {
        boolean dryRun = request.flag("dry_run", false)
                || (!request.body().isEmpty()
                        && request.json(Rebalance.Options.class).dryRun());
        State state = server.consistentState();
        StoredJob stored = jobOf(request, state);
        Rebalance rebalance = Rebalancing.of(state, stored);
        if (!dryRun) {
            Map<Id, Id> targets = new TreeMap<>();
            rebalance.moves().forEach(move -> targets.put(move.allocId(), move.toNodeId()));
            state = server.submit(new MoveCommand.QueueMoves(
                            stored.key(), stored.spec().jobModifyIndex(), targets))
                    .state();
        }
        return Reply.json(request, rebalance).atIndex(state.index());
    }

    private static StoredJob jobOf(Request request, State state) {
        return state.jobs().find(request.jobKey()).orElseThrow(() -> Refusal.notFound("job"));
    }

    private static List<TaskGroup> groupsOf(String name, Job job) {
        if (name.isEmpty()) return job.taskGroups();
        return List.of(job.group(name)
                .orElseThrow(() -> Refusal.invalid("job \"%s\" has no group \"%s\", only %s"
                        .formatted(
                                job.id(),
                                name,
                                job.taskGroups().stream().map(TaskGroup::name).toList()))));
    }

    /** By its name, or else by the start of its ID. */
    private static @Nullable Id nodeOf(String given, State state) {
        if (given.isEmpty()) return null;
        List<Node> matches = state.nodes()
                .all()
                .filter(node -> node.profile().name().equals(given))
                .toList();
        if (matches.isEmpty())
            matches = state.nodes()
                    .all()
                    .filter(node -> node.id().toString().startsWith(given))
                    .toList();
        if (matches.size() == 1) return matches.getFirst().id();
        throw Refusal.invalid("%s the name or ID prefix \"%s\""
                .formatted(matches.isEmpty() ? "no node has" : "several nodes have", given));
    }
}
