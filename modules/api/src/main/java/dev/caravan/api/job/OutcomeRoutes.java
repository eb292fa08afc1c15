package dev.caravan.api.job;

import static dev.caravan.acl.Capability.READ_JOB;
import static dev.caravan.api.http.Permission.inNamespace;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Reads;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.StoredJob;
import dev.caravan.state.JobOutcomes;
import dev.caravan.state.State;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** How a job's work, or that of its children, has turned out. */
public record OutcomeRoutes(Reads reads) {
    private static final int RUNS_LISTED = 100;

    public List<Route> routes() {
        return List.of(
                Route.get("/v1/job/*job/outcome", inNamespace(READ_JOB), reads.ofJob(OutcomeRoutes::outcome)),
                Route.get("/v1/job/*job/runs", inNamespace(READ_JOB), reads.ofJob(OutcomeRoutes::runs)));
    }

    private static Found outcome(Request request, State state) {
        JobKey key = request.jobKey();
        StoredJob stored = state.jobs().get(key);
        if (stored == null) return Found.missing(state.jobs(), "job");
        long version = request.number("job_modify_index", stored.spec().jobModifyIndex());
        if (version < stored.spec().createIndex()) return Found.missing(state.jobs(), "job");
        long index = LongStream.of(
                        stored.modifyIndex(),
                        state.summaries().at(key).modifyIndex(),
                        state.allocations().indexOf(state.allocationsOf(key), Allocation::modifyIndex),
                        state.evaluations().indexOf(state.evaluationsOf(key), Evaluation::modifyIndex),
                        state.deployments().indexOf(state.deploymentsOf(key), Deployment::modifyIndex))
                .max()
                .orElseThrow();
        return new Found(index, asked -> Reply.json(asked, JobOutcomes.of(state, stored, version)));
    }

    /** The children that have left the queue, newest first. */
    private static Found runs(Request request, State state) {
        JobSummary summary = state.summaries().get(request.jobKey());
        if (summary == null) return Found.missing(state.jobs(), "job");
        long limit = request.number("limit", RUNS_LISTED);
        if (limit < 1) throw HttpError.badRequest("limit must be at least 1");
        return Found.of(
                summary.modifyIndex(),
                state.childrenOf(request.jobKey())
                        .filter(child -> !child.isQueued())
                        .sorted(Comparator.<StoredJob>comparingLong(
                                        child -> child.spec().createIndex())
                                .reversed())
                        .limit(limit)
                        .map(child -> JobOutcomes.of(state, child)));
    }
}
