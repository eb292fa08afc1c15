package dev.caravan.api.job;

import static dev.caravan.acl.Capability.READ_JOB;

import dev.caravan.api.http.Handler;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.Id;
import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.ClientStatus;
import dev.caravan.model.alloc.DeploymentStatus;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.NullWhenEmpty;
import dev.caravan.model.deployment.Deployment;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.version.JobStatus;
import dev.caravan.model.version.StoredJob;
import dev.caravan.model.view.JobStub;
import dev.caravan.model.view.JobView;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.State;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each job with its allocations and its latest deployment in one list, for dashboards. */
public record JobStatusRoutes(Reads reads) {
    private record Selection(List<JobKey> jobs) {}

    private record AllocStatus(
            Id id,
            String group,
            ClientStatus clientStatus,
            Id nodeId,
            @Nullable DeploymentStatus deploymentStatus,
            long jobVersion,
            @Nullable Id followupEvalId) {}

    private record LatestDeployment(
            Id id,
            boolean isActive,
            long jobVersion,
            Deployment.Status status,
            String statusDescription,
            boolean allAutoPromote,
            boolean requiresPromotion) {}

    private record Status(
            @Inline JobStub job,
            long version,
            int groupCountSum,
            @NullWhenEmpty List<AllocStatus> allocs,
            @NullWhenEmpty List<JobStatus> childStatuses,
            @Nullable LatestDeployment latestDeployment,
            boolean isPack) {}

    public List<Route> routes() {
        Handler statuses = reads.of(
                _ -> List.of(WatchKey.Any.JOBS, WatchKey.Any.ALLOCATIONS, WatchKey.Any.DEPLOYMENTS),
                JobStatusRoutes::list);
        return List.of(
                Route.get("/v1/jobs/statuses", Permission.listing(READ_JOB), statuses),
                Route.put("/v1/jobs/statuses", Permission.listing(READ_JOB), statuses));
    }

    /** The most recently changed come first. */
    private static Found list(Request request, State state) {
        List<JobKey> named = request.json(Selection.class).jobs().stream()
                .map(key -> key.namespace().isEmpty() ? new JobKey(Namespace.DEFAULT, key.id()) : key)
                .toList();
        boolean withChildren = request.flag("include_children", false);
        Supplier<Stream<StoredJob>> jobs = named.isEmpty()
                ? () -> JobReadRoutes.listing(request, state)
                        .from()
                        .apply("")
                        .filter(stored ->
                                withChildren || stored.job().parentId().isEmpty())
                : () -> named.stream()
                        .filter(key -> request.maySee(key.namespace()))
                        .flatMap(key -> state.jobs().find(key).stream());
        long index = Math.max(
                state.jobs().index(),
                Math.max(state.allocations().index(), state.deployments().index()));
        return Listing.sorted(
                        jobs,
                        stored -> "%012d.%s".formatted(stored.modifyIndex(), stored.key()),
                        !request.flag("reverse", false))
                .page(index, JobView::of, stored -> status(state, stored));
    }

    private static Status status(State state, StoredJob stored) {
        JobKey key = stored.key();
        return new Status(
                JobStub.of(stored, state.summaries().at(key), false),
                stored.spec().version(),
                stored.job().taskGroups().stream().mapToInt(TaskGroup::count).sum(),
                state.allocationsOf(key).stream()
                        .map(each -> new AllocStatus(
                                each.id(),
                                each.taskGroup(),
                                each.clientStatus(),
                                each.nodeId(),
                                each.deploymentStatus(),
                                each.spec().version(),
                                each.lineage().followupEvalId()))
                        .toList(),
                state.childrenOf(key).map(StoredJob::status).toList(),
                state.latestDeployment(key)
                        .map(latest -> new LatestDeployment(
                                latest.id(),
                                latest.isActive(),
                                latest.jobVersion(),
                                latest.status(),
                                latest.statusDescription(),
                                latest.promotesItself(),
                                latest.awaitsPromotion()))
                        .orElse(null),
                stored.job().meta().containsKey("pack.name"));
    }
}
