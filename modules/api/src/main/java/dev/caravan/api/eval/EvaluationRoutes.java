package dev.caravan.api.eval;

import static dev.caravan.acl.Capability.READ_JOB;
import static dev.caravan.api.http.Permission.MANAGEMENT;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.Id;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.State;
import dev.caravan.state.command.EvaluationCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Listing, reading and deleting evaluations. */
public record EvaluationRoutes(Server server, Reads reads) {
    public List<Route> routes() {
        Permission readOne = reads.onRow(State::evaluations, Evaluation::namespace, READ_JOB);
        return List.of(
                Route.get(
                        "/v1/evaluations",
                        Permission.listing(READ_JOB),
                        reads.of(
                                WatchKey.Any.EVALUATIONS,
                                (request, state) -> listing(request, state)
                                        .page(state.evaluations().index(), each -> each, each -> each))),
                Route.get(
                        "/v1/evaluations/count",
                        Permission.listing(READ_JOB),
                        reads.of(WatchKey.Any.EVALUATIONS, EvaluationRoutes::count)),
                Route.delete("/v1/evaluations", MANAGEMENT, this::delete),
                Route.get(
                        "/v1/evaluation/:id",
                        readOne,
                        reads.ofId(
                                "eval",
                                (request, state) -> Found.row(
                                        state.evaluations(),
                                        request.id("eval"),
                                        "eval",
                                        Evaluation::modifyIndex,
                                        each -> new ClusterBodies.EvaluationView(
                                                each,
                                                request.flag("related", false) ? related(state, each) : List.of())))),
                Route.get(
                        "/v1/evaluation/:id/allocations",
                        readOne,
                        reads.ofId(
                                "eval",
                                (request, state) -> Found.rows(
                                        state.allocations(),
                                        allocations(state, request.id("eval")),
                                        Allocation::modifyIndex,
                                        AllocationStub::of))));
    }

    private static Listing<Evaluation> listing(Request request, State state) {
        String job = request.param("job");
        String status = request.param("status");
        return Listing.byAge(
                        request, state.evaluations(), state::evaluationsByAge, Evaluation::createIndex, Evaluation::id)
                .where(evaluation -> request.covers(evaluation.namespace())
                        && (job.isEmpty() || evaluation.jobId().equals(job))
                        && (status.isEmpty()
                                || WireNames.of(evaluation.status()).equals(status)));
    }

    private static Found count(Request request, State state) {
        long index = state.evaluations().index();
        long count = listing(request, state)
                .matching(request.param("filter"), "", each -> each)
                .count();
        return Found.of(index, new ClusterBodies.Count(count, index));
    }

    private static List<Allocation> allocations(State state, Id id) {
        return state.evaluations().find(id).stream()
                .flatMap(evaluation -> state.allocationsOf(evaluation.jobKey()).stream())
                .filter(allocation -> allocation.origin().evalId().equals(id))
                .toList();
    }

    /** Those that led to it, and those that it led to. */
    private static List<Evaluation> related(State state, Evaluation evaluation) {
        Map<Id, Id> roots = new HashMap<>();
        List<Evaluation> ofJob = state.evaluationsOf(evaluation.jobKey());
        for (Evaluation each : ofJob) {
            Id previous = each.previousEval();
            roots.put(each.id(), previous == null ? each.id() : roots.getOrDefault(previous, previous));
        }
        Id root = roots.get(evaluation.id());
        return ofJob.stream()
                .filter(each -> !each.id().equals(evaluation.id()))
                .filter(each ->
                        Objects.equals(roots.get(each.id()), root) || each.id().equals(evaluation.blockedEval()))
                .toList();
    }

    private Reply delete(Request request) {
        ClusterBodies.DeleteEvaluations body = request.json(ClusterBodies.DeleteEvaluations.class);
        if (body.evalIds().isEmpty() == body.filter().isEmpty()) {
            throw HttpError.badRequest("evals must be deleted by either ID or filter");
        }
        List<Id> ids = body.filter().isEmpty()
                ? body.evalIds()
                : listing(request, reads.state(request))
                        .matching(body.filter(), "", each -> each)
                        .map(Evaluation::id)
                        .toList();
        long index = server.submit(new EvaluationCommand.DeleteEvaluations(ids))
                .state()
                .index();
        return Reply.json(request, new ClusterBodies.Count(ids.size(), index)).atIndex(index);
    }
}
