package dev.caravan.api.job;

import static dev.caravan.acl.Capability.LIST_JOBS;
import static dev.caravan.acl.Capability.READ_JOB;
import static dev.caravan.api.http.Permission.inNamespace;
import static java.util.Objects.requireNonNull;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.diff.JobDiff;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSummary;
import dev.caravan.model.version.JobVersion;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.JobStub;
import dev.caravan.model.view.JobView;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reading jobs and what belongs to them. */
public record JobReadRoutes(Reads reads) {
    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/v1/jobs",
                        Permission.listing(LIST_JOBS),
                        reads.of(WatchKey.Any.JOBS, (request, state) -> list(request, state, _ -> true))),
                Route.get(
                        "/v1/job/*job",
                        inNamespace(READ_JOB),
                        reads.ofJob((request, state) -> job(request, state, JobView::of))),
                Route.get(
                        "/v1/job/*job/summary",
                        inNamespace(READ_JOB),
                        reads.ofJob((request, state) -> Found.row(
                                state.summaries(),
                                request.jobKey(),
                                "job",
                                JobSummary::modifyIndex,
                                summary -> summary))),
                Route.get(
                        "/v1/job/*job/versions",
                        inNamespace(READ_JOB),
                        reads.ofJob((request, state) -> job(request, state, stored -> versions(request, stored)))),
                Route.get(
                        "/v1/job/*job/submission",
                        inNamespace(READ_JOB),
                        reads.ofJob((request, state) -> job(request, state, stored -> submission(request, stored)))),
                Route.get(
                        "/v1/job/*job/actions",
                        inNamespace(READ_JOB),
                        reads.ofJob((request, state) -> job(request, state, JobReadRoutes::actions))),
                Route.get("/v1/job/*job/allocations", inNamespace(READ_JOB), reads.ofJob(JobReadRoutes::allocations)),
                Route.get(
                        "/v1/job/*job/evaluations",
                        inNamespace(READ_JOB),
                        reads.ofJob((request, state) -> Found.rows(
                                state.evaluations(),
                                state.evaluationsOf(request.jobKey()),
                                Evaluation::modifyIndex,
                                each -> each))),
                Route.get(
                        "/v1/job/*job/deployments",
                        inNamespace(READ_JOB),
                        reads.ofJob((request, state) -> Found.rows(
                                state.deployments(),
                                deployments(request, state),
                                Deployment::modifyIndex,
                                each -> each))),
                Route.get("/v1/job/*job/deployment", inNamespace(READ_JOB), reads.ofJob((request, state) -> {
                    List<Deployment> all = deployments(request, state);
                    return Found.of(
                            state.deployments().indexOf(all, Deployment::modifyIndex),
                            all.isEmpty() ? null : all.getFirst());
                })));
    }

    public static Found list(Request request, State state, Predicate<StoredJob> wanted) {
        boolean withMeta = request.flag("meta", false);
        return listing(request, state)
                .where(wanted)
                .page(
                        Math.max(state.jobs().index(), state.summaries().index()),
                        JobView::of,
                        stored -> JobStub.of(stored, state.summaries().at(stored.key()), withMeta));
    }

    static Listing<StoredJob> listing(Request request, State state) {
        return Listing.byName(
                        request,
                        state.jobs(),
                        JobKey::new,
                        stored -> stored.job().namespace(),
                        stored -> stored.job().id())
                .where(stored -> request.maySee(stored.job().namespace()));
    }

    private static Found job(Request request, State state, Function<StoredJob, ?> view) {
        return Found.row(state.jobs(), request.jobKey(), "job", StoredJob::modifyIndex, view);
    }

    /** Unless {@code ?all} is set, what is left of a purged job of the same ID does not count. */
    private static LongPredicate isOfThisJob(Request request, State state) {
        StoredJob stored = state.jobs().get(request.jobKey());
        boolean all = stored == null || request.flag("all", false);
        return createIndex ->
                all || createIndex == requireNonNull(stored).spec().createIndex();
    }

    private static Found allocations(Request request, State state) {
        LongPredicate counts = isOfThisJob(request, state);
        List<Allocation> own = state.allocationsOf(request.jobKey()).stream()
                .filter(allocation -> counts.test(allocation.spec().createIndex()))
                .toList();
        return Found.rows(state.allocations(), own, Allocation::modifyIndex, AllocationStub::of);
    }

    /** Newest first. */
    private static List<Deployment> deployments(Request request, State state) {
        LongPredicate counts = isOfThisJob(request, state);
        return state.deploymentsOf(request.jobKey()).reversed().stream()
                .filter(deployment -> counts.test(deployment.jobCreateIndex()))
                .toList();
    }

    private static JobBodies.Versions versions(Request request, StoredJob stored) {
        List<JobVersion> versions = stored.versions();
        List<JobDiff> diffs = new ArrayList<>();
        if (request.flag("diffs", false)) {
            JobVersion base = baseOfDiffs(request, stored);
            for (int i = 0; i < versions.size() - (base == null ? 1 : 0); i++) {
                Job older = (base == null ? versions.get(i + 1) : base).spec().job();
                diffs.add(JobDiff.between(older, versions.get(i).spec().job(), true));
            }
        }
        return new JobBodies.Versions(
                versions.stream()
                        .map(version -> JobView.of(version.spec(), stored))
                        .toList(),
                diffs,
                stored.modifyIndex());
    }

    /** Null compares each version with the one before. */
    private static @Nullable JobVersion baseOfDiffs(Request request, StoredJob stored) {
        String tag = request.param("diff_tag");
        if (!tag.isEmpty()) return stored.tagged(tag).orElseThrow(() -> Refusal.notFound("tag \"" + tag + "\""));
        Long number = request.number("diff_version");
        return number == null ? null : stored.version(number).orElseThrow(() -> Refusal.notFound("version " + number));
    }

    private static JobBodies.SubmissionView submission(Request request, StoredJob stored) {
        Long number = request.number("version");
        if (number == null) throw HttpError.badRequest("name the job's version with ?version=");
        JobVersion version = stored.version(number).orElseThrow(() -> Refusal.notFound("job source"));
        if (version.submission() == null) throw Refusal.notFound("job source");
        return new JobBodies.SubmissionView(
                version.submission(),
                stored.job().id(),
                stored.job().namespace(),
                number,
                version.spec().jobModifyIndex());
    }

    private static List<JobBodies.JobAction> actions(StoredJob stored) {
        List<JobBodies.JobAction> actions = new ArrayList<>();
        for (TaskGroup group : stored.job().taskGroups()) {
            for (Task task : group.tasks()) {
                task.actions()
                        .forEach(action -> actions.add(new JobBodies.JobAction(action, task.name(), group.name())));
            }
        }
        return actions;
    }
}
