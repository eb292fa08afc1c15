package dev.caravan.api.job;

import static dev.caravan.acl.Capability.LIST_JOBS;
import static dev.caravan.acl.Capability.LIST_SCALING_POLICIES;
import static dev.caravan.acl.Capability.READ_JOB;
import static dev.caravan.acl.Capability.READ_JOB_SCALING;
import static dev.caravan.acl.Capability.READ_SCALING_POLICY;
import static dev.caravan.acl.Capability.SCALE_JOB;
import static dev.caravan.acl.Capability.SUBMIT_JOB;
import static dev.caravan.api.http.Permission.inNamespace;
import static dev.caravan.api.http.Permission.inNamespaceOf;

import dev.caravan.acl.Capability;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Reads;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.job.Scaling;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.version.JobSpec;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.JobBodies;
import dev.caravan.model.view.ScalingPolicies;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.State;
import dev.caravan.state.command.JobCommand;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What an autoscaler uses: scaling policies, and each group's size. */
public record ScalingRoutes(Server server, Reads reads) {
    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/v1/job/*job/scale",
                        inNamespace(READ_JOB, READ_JOB_SCALING),
                        reads.ofJob(ScalingRoutes::status)),
                Route.put("/v1/job/*job/scale", inNamespace(SUBMIT_JOB, SCALE_JOB), this::scale),
                Route.get(
                        "/v1/scaling/policies",
                        Permission.listing(LIST_SCALING_POLICIES)
                                .or(Permission.listing(LIST_JOBS).and(Permission.listing(READ_JOB))),
                        reads.of(WatchKey.Any.JOBS, ScalingRoutes::list)),
                Route.get(
                        "/v1/scaling/policy/:id",
                        onPolicy(READ_SCALING_POLICY).or(onPolicy(LIST_JOBS).and(onPolicy(READ_JOB))),
                        reads.of(
                                WatchKey.Any.JOBS,
                                (request, state) -> policies(state.jobs().all())
                                        .filter(policy -> policy.id().equals(request.variable("id")))
                                        .findFirst()
                                        .map(policy -> Found.of(policy.modifyIndex(), policy))
                                        .orElse(Found.missing(state.jobs(), "policy")))));
    }

    public static Stream<Scaling> policies(Stream<StoredJob> jobs) {
        return jobs.flatMap(stored -> ScalingPolicies.of(stored.spec()).stream());
    }

    private Permission onPolicy(Capability capability) {
        return inNamespaceOf(this::namespaceOfPolicy, capability);
    }

    private Optional<String> namespaceOfPolicy(Request request) {
        return reads.state(request)
                .jobs()
                .all()
                .filter(stored -> policies(Stream.of(stored))
                        .anyMatch(policy -> policy.id().equals(request.variable("id"))))
                .map(stored -> stored.job().namespace())
                .findFirst();
    }

    private static Found list(Request request, State state) {
        String job = request.param("job");
        Stream<StoredJob> jobs = state.jobs()
                .all()
                .filter(stored -> request.covers(stored.job().namespace())
                        && (job.isEmpty() || stored.job().id().equals(job)));
        return Found.of(
                state.jobs().index(),
                policies(jobs)
                        .filter(policy -> policy.type().startsWith(request.param("type"))
                                && policy.id().startsWith(request.param("prefix"))));
    }

    private Reply scale(Request request) {
        JobBodies.Scale body = request.json(JobBodies.Scale.class);
        String group = body.target().getOrDefault("Group", "");
        if (group.isEmpty()) throw HttpError.badRequest("missing task group name for scaling action");
        if (body.error() && body.count() != null) {
            throw HttpError.badRequest("scaling action should not contain count if error is true");
        }
        Long checkIndex = body.jobModifyIndex() > 0 ? body.jobModifyIndex() : null;
        return JobWriteRoutes.outcome(
                request,
                JobPermissions.jobsFor(request, server)
                        .change(new JobCommand.ScaleJob(
                                request.jobKey(),
                                group,
                                body.count(),
                                body.message(),
                                body.error(),
                                body.meta(),
                                checkIndex,
                                server.settings().jobs().maxCount())));
    }

    private static Found status(Request request, State state) {
        StoredJob stored = state.jobs().get(request.jobKey());
        if (stored == null) return Found.missing(state.jobs(), "job");
        List<Allocation> allocations = state.allocationsOf(stored.key());
        Map<String, JobBodies.GroupScale> groups = new TreeMap<>();
        for (TaskGroup group : stored.job().taskGroups()) {
            List<Allocation> live = allocations.stream()
                    .filter(allocation ->
                            allocation.isLive() && allocation.taskGroup().equals(group.name()))
                    .toList();
            groups.put(
                    group.name(),
                    new JobBodies.GroupScale(
                            group.count(),
                            live.size(),
                            count(live, allocation -> allocation.clientStatus() == ClientStatus.RUNNING),
                            count(live, Allocation::isHealthy),
                            count(live, Allocation::isUnhealthy),
                            stored.scalingEvents().getOrDefault(group.name(), List.of())));
        }
        JobSpec spec = stored.spec();
        return Found.of(
                Math.max(stored.modifyIndex(), state.allocations().indexOf(allocations, Allocation::modifyIndex)),
                new JobBodies.ScaleStatus(
                        spec.job().id(),
                        spec.job().namespace(),
                        spec.createIndex(),
                        spec.jobModifyIndex(),
                        spec.job().stop(),
                        groups));
    }

    private static int count(List<Allocation> allocations, Predicate<Allocation> test) {
        return (int) allocations.stream().filter(test).count();
    }
}
