package dev.caravan.api.volume;

import static dev.caravan.acl.Capability.HOST_VOLUME_CREATE;
import static dev.caravan.acl.Capability.HOST_VOLUME_DELETE;
import static dev.caravan.acl.Capability.HOST_VOLUME_READ;
import static dev.caravan.acl.Capability.HOST_VOLUME_REGISTER;
import static dev.caravan.api.http.Permission.inNamespaceOf;

import dev.caravan.acl.Capability;
import dev.caravan.api.http.Handler;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.query.Found;
import dev.caravan.api.query.Listing;
import dev.caravan.api.query.Reads;
import dev.caravan.model.node.Node;
import dev.caravan.model.view.AllocationStub;
import dev.caravan.model.view.VolumeBodies;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.server.Server;
import dev.caravan.server.volume.Volumes;
import dev.caravan.server.watch.WatchKey;
import dev.caravan.state.Applied;
import dev.caravan.state.State;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Creating, reading and deleting dynamic host volumes. */
public record VolumeRoutes(Server server, Reads reads) {
    private static final String WHAT = "volume";

    public List<Route> routes() {
        Handler delete = request -> {
            Applied applied = volumes().delete(request.namespace(), request.id(WHAT), request.flag("force", false));
            return Reply.json(request, Map.of("Index", applied.state().index()))
                    .atIndex(applied.state().index());
        };
        return List.of(
                Route.get(
                        "/v1/volumes",
                        Permission.showing(VolumeRoutes::mayList, HOST_VOLUME_READ),
                        reads.of(_ -> List.of(WatchKey.Any.VOLUMES, WatchKey.Any.NODES), VolumeRoutes::list)),
                Route.put(
                        "/v1/volume/host/create",
                        inNamespaceOf(VolumeRoutes::namespace, HOST_VOLUME_CREATE),
                        request -> put(request, false)),
                Route.put(
                        "/v1/volume/host/register",
                        inNamespaceOf(VolumeRoutes::namespace, HOST_VOLUME_REGISTER),
                        request -> put(request, true)),
                Route.get(
                        "/v1/volume/host/:id",
                        Permission.listing(HOST_VOLUME_READ),
                        reads.of(_ -> List.of(WatchKey.Any.VOLUMES, WatchKey.Any.NODES), VolumeRoutes::read)),
                Route.delete(
                        "/v1/volume/host/:id",
                        reads.onRow(State::volumes, DynamicVolume::namespace, HOST_VOLUME_DELETE),
                        delete),
                Route.delete(
                        "/v1/volume/host/:id/delete",
                        reads.onRow(State::volumes, DynamicVolume::namespace, HOST_VOLUME_DELETE),
                        delete));
    }

    private static boolean mayList(Request request) {
        Permission needed = request.param("type").equals("host")
                ? Permission.listing(HOST_VOLUME_READ)
                : Permission.listing(Capability.CSI_LIST_VOLUME, Capability.CSI_READ_VOLUME, Capability.LIST_JOBS);
        return needed.allows(request);
    }

    private static Optional<String> namespace(Request request) {
        return Optional.ofNullable(request.json(VolumeBodies.Put.class).volume())
                .map(volume -> volume.namespace().isEmpty() ? request.namespace() : volume.namespace());
    }

    private Volumes volumes() {
        return new Volumes(server, new NodeVolumeCalls(server));
    }

    private Reply put(Request request, boolean exists) throws IOException, InterruptedException {
        DynamicVolume asked = request.json(VolumeBodies.Put.class).volume();
        if (asked == null) throw HttpError.badRequest("Volume must be specified");
        Applied applied =
                volumes().put(asked.namespace().isEmpty() ? asked.withNamespace(request.namespace()) : asked, exists);
        State state = applied.state();
        VolumeBodies.View saved =
                view(state, applied.changes().volumes().getFirst().latest());
        return Reply.json(request, new VolumeBodies.Saved(saved, "", state.index()))
                .atIndex(state.index());
    }

    /** No CSI volume can exist, so a list of those is empty. */
    private static Found list(Request request, State state) {
        String node = request.param("node_id");
        String pool = request.param("node_pool");
        return Listing.sorted(
                        () -> Listing.withIdPrefix(state.volumes(), request.param("prefix")),
                        each -> each.key().toString(),
                        false)
                .where(volume -> request.param("type").equals("host")
                        && request.covers(volume.namespace())
                        && (node.isEmpty() || volume.home().toString().equals(node))
                        && (pool.isEmpty() || volume.nodePool().equals(pool)))
                .page(
                        Math.max(state.volumes().index(), state.nodes().index()),
                        each -> view(state, each),
                        each -> view(state, each));
    }

    private static Found read(Request request, State state) {
        return state.volumes()
                .find(request.id(WHAT))
                .filter(volume -> request.covers(volume.namespace()))
                .map(volume ->
                        Found.of(Math.max(volume.modifyIndex(), state.nodes().index()), view(state, volume)))
                .orElse(Found.missing(state.volumes(), WHAT));
    }

    private static VolumeBodies.View view(State state, DynamicVolume volume) {
        Node node = state.nodes().get(volume.home());
        String status = "unavailable";
        if (node != null && node.status() == Node.Status.READY) {
            status = node.profile().hostVolumes().values().stream()
                            .anyMatch(listed -> volume.key().equals(listed.id()))
                    ? "ready"
                    : "pending";
        }
        return new VolumeBodies.View(
                volume,
                status,
                state.allocationsOn(volume.home()).stream()
                        .filter(volume::isMountedBy)
                        .map(AllocationStub::of)
                        .toList());
    }
}
