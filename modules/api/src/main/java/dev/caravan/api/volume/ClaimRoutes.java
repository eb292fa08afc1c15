package dev.caravan.api.volume;

import dev.caravan.acl.Capability;
import dev.caravan.acl.ClusterRight;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.Id;
import dev.caravan.model.volume.VolumeClaim;
import dev.caravan.server.Server;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Refusal;
import dev.caravan.state.State;
import dev.caravan.state.VolumeClaims;
import dev.caravan.state.command.AllocationCommand;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** The claims on sticky volumes, and the lists of CSI plugins, which are always empty. */
public record ClaimRoutes(Server server, Reads reads) {
    public List<Route> routes() {
        return List.of(
                Route.get(
                        "/v1/volumes/claims",
                        Permission.listing(Capability.HOST_VOLUME_READ),
                        reads.of(_ -> List.of(WatchKey.Any.ALLOCATIONS, WatchKey.Any.JOBS), ClaimRoutes::list)),
                Route.delete(
                        "/v1/volumes/claim/:id",
                        Permission.inNamespace(Capability.HOST_VOLUME_WRITE, Capability.HOST_VOLUME_DELETE),
                        this::release),
                Route.get(
                        "/v1/plugins",
                        Permission.of(ClusterRight.PLUGIN_LIST),
                        reads.of(WatchKey.Any.SETTINGS, (_, _) -> Found.of(1, List.of()))));
    }

    private static Found list(Request request, State state) {
        BiPredicate<String, String> fits = (name, value) ->
                request.param(name).isEmpty() || request.param(name).equals(value);
        return Listing.sorted(() -> VolumeClaims.all(state), claim -> claim.id().toString(), false)
                .where(claim -> request.covers(claim.namespace())
                        && claim.id().toString().startsWith(request.param("prefix"))
                        && fits.test("job_id", claim.jobId())
                        && fits.test("task_group", claim.taskGroupName())
                        && fits.test("volume_name", claim.volumeName()))
                .page(Math.max(state.allocations().index(), state.jobs().index()), claim -> claim, claim -> claim);
    }

    private Reply release(Request request) {
        Id id = request.id("claim");
        VolumeClaim claim = VolumeClaims.all(server.consistentState())
                .filter(each -> each.id().equals(id) && each.namespace().equals(request.namespace()))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("claim"));
        long index = server.submit(new AllocationCommand.ReleaseVolumes(claim.allocId()))
                .state()
                .index();
        return Reply.json(request, Map.of("Index", index)).atIndex(index);
    }
}
