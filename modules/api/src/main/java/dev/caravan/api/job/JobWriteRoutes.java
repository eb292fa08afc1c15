package dev.caravan.api.job;

import static dev.caravan.acl.Capability.DEREGISTER_JOB;
import static dev.caravan.acl.Capability.DISPATCH_JOB;
import static dev.caravan.acl.Capability.EVALUATE_JOB;
import static dev.caravan.acl.Capability.FORCE_PERIODIC_JOB;
import static dev.caravan.acl.Capability.PURGE_JOB;
import static dev.caravan.acl.Capability.REVERT_JOB;
import static dev.caravan.acl.Capability.STABLE_JOB;
import static dev.caravan.acl.Capability.SUBMIT_JOB;
import static dev.caravan.acl.Capability.TAG_JOB_VERSION;
import static dev.caravan.api.http.Permission.inNamespace;

import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.model.Id;
import dev.caravan.model.view.JobBodies;
import dev.caravan.server.Server;
import dev.caravan.server.job.Jobs;
import dev.caravan.state.Applied;
import dev.caravan.state.State;
import dev.caravan.state.command.EvaluationCommand;
import dev.caravan.state.command.JobCommand;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The routes that act on a registered job. */
public record JobWriteRoutes(Server server) {
    public List<Route> routes() {
        return List.of(
                Route.delete("/v1/job/*job", JobWriteRoutes::mayStop, this::stop),
                Route.put("/v1/job/*job/evaluate", inNamespace(SUBMIT_JOB, EVALUATE_JOB), this::evaluate),
                Route.put(
                        "/v1/job/*job/revert",
                        inNamespace(SUBMIT_JOB, REVERT_JOB).and(this::mayRevert),
                        request -> {
                            JobBodies.Revert body = request.json(JobBodies.Revert.class);
                            var revert = new JobCommand.RevertJob(
                                    request.jobKey(), body.jobVersion(), body.enforcePriorVersion());
                            return outcome(
                                    request,
                                    JobPermissions.jobsFor(request, server).change(revert));
                        }),
                Route.put("/v1/job/*job/stable", inNamespace(SUBMIT_JOB, STABLE_JOB), request -> {
                    JobBodies.Stability body = request.json(JobBodies.Stability.class);
                    return outcome(
                            request,
                            server.submit(new JobCommand.SetJobStability(
                                    request.jobKey(), body.jobVersion(), body.stable())));
                }),
                Route.put("/v1/job/*job/versions/:tag/tag", inNamespace(SUBMIT_JOB, TAG_JOB_VERSION), this::tag),
                Route.delete(
                        "/v1/job/*job/versions/:tag/tag",
                        inNamespace(SUBMIT_JOB, TAG_JOB_VERSION),
                        request -> outcome(
                                request,
                                server.submit(
                                        new JobCommand.UntagJobVersion(request.jobKey(), request.variable("tag"))))),
                Route.put(
                        "/v1/job/*job/periodic/force",
                        inNamespace(SUBMIT_JOB, DISPATCH_JOB, FORCE_PERIODIC_JOB),
                        request -> outcome(
                                request,
                                server.submit(
                                        new JobCommand.LaunchPeriodicJob(request.jobKey(), Instant.now(), true)))),
                Route.put(
                        "/v1/job/*job/dispatch",
                        inNamespace(DISPATCH_JOB),
                        request -> dispatch(request, request.json(JobBodies.Dispatch.class))),
                Route.put(
                        "/v1/job/*job/dispatch/payload",
                        inNamespace(DISPATCH_JOB),
                        request -> dispatch(request, new JobBodies.Dispatch(request.body(), Map.of(), "", 0))));
    }

    private static boolean mayStop(Request request) {
        Permission stop = request.flag("purge", false)
                ? inNamespace(SUBMIT_JOB, PURGE_JOB)
                : inNamespace(SUBMIT_JOB, DEREGISTER_JOB, PURGE_JOB);
        return stop.allows(request);
    }

    /** Going back to a version submits it again, with the volumes that it mounts. */
    private boolean mayRevert(Request request) {
        long number = request.json(JobBodies.Revert.class).jobVersion();
        return server.consistentState()
                .jobs()
                .find(request.jobKey())
                .flatMap(stored -> stored.version(number))
                .map(version -> JobPermissions.mayUseWhatItNames(
                        request.acl(), version.spec().job()))
                .orElse(true);
    }

    /** Names the evaluation that a command asked for, if it did. */
    static Reply outcome(Request request, Applied applied) {
        long index = applied.state().index();
        Id evaluation = applied.evaluation();
        long jobIndex = applied.state()
                .jobs()
                .find(request.jobKey())
                .map(job -> job.spec().jobModifyIndex())
                .orElse(index);
        return Reply.json(
                        request,
                        new JobBodies.Registered(evaluation, evaluation == null ? 0 : index, jobIndex, "", index))
                .atIndex(index);
    }

    private Reply stop(Request request) {
        int priority = Math.clamp(request.number("eval_priority", 0), Integer.MIN_VALUE, Integer.MAX_VALUE);
        server.jobs().checkPriority(priority);
        return outcome(
                request,
                server.submit(new JobCommand.DeregisterJob(
                        request.jobKey(),
                        request.flag("purge", false),
                        request.flag("no_shutdown_delay", false),
                        priority)));
    }

    private Reply evaluate(Request request) {
        JobBodies.EvalOptions options = request.json(JobBodies.Evaluate.class).evalOptions();
        return outcome(
                request,
                server.submit(new EvaluationCommand.EvaluateJob(
                        request.jobKey(), options != null && options.forceReschedule())));
    }

    private Reply tag(Request request) {
        JobBodies.Tag body = request.json(JobBodies.Tag.class);
        String name = request.variable("tag");
        State state = server.submit(
                        new JobCommand.TagJobVersion(request.jobKey(), body.version(), name, body.description()))
                .state();
        return Reply.json(
                        request,
                        new JobBodies.Tagged(
                                state.jobs()
                                        .at(request.jobKey())
                                        .tagged(name)
                                        .orElseThrow()
                                        .tag(),
                                state.index()))
                .atIndex(state.index());
    }

    private Reply dispatch(Request request, JobBodies.Dispatch body) {
        Jobs.Dispatched done = JobPermissions.jobsFor(request, server)
                .dispatch(
                        request.jobKey(),
                        body.meta(),
                        body.payload(),
                        request.param("idempotency_token"),
                        body.idPrefixTemplate(),
                        body.priority());
        return Reply.json(
                        request,
                        new JobBodies.Dispatched(
                                done.child().job().id(),
                                done.evaluation(),
                                done.evaluation() == null ? 0 : done.index(),
                                done.child().createIndex(),
                                done.queuePosition(),
                                done.index()))
                .atIndex(done.index());
    }
}
