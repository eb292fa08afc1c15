package dev.caravan.api.volume;

import static dev.caravan.api.http.Permission.MANAGEMENT;

import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.api.http.Tunnel;
import dev.caravan.model.Bytes;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.volume.DynamicVolume;
import dev.caravan.node.LocalNode;
import dev.caravan.server.Server;
import dev.caravan.server.volume.Volumes;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Both ends of a server's calls to a node about a volume. They travel only through tunnels, so no user can make them. */
public record NodeVolumeCalls(Server server) implements Volumes.NodeSide {
    private static final String PATH = "host-volume";

    public static List<Route> answeredBy(LocalNode node) {
        return List.of(
                Route.put(
                        "/" + PATH,
                        MANAGEMENT,
                        request -> Reply.json(request, node.volumes().provide(request.json(DynamicVolume.class)))),
                Route.delete("/" + PATH, MANAGEMENT, request -> {
                    node.volumes().remove(request.json(DynamicVolume.class).key());
                    return Reply.empty(200);
                }));
    }

    @Override
    public DynamicVolume provide(DynamicVolume volume) throws IOException, InterruptedException {
        return JsonCodec.read(DynamicVolume.class, call("PUT", volume));
    }

    @Override
    public void remove(DynamicVolume volume) throws IOException, InterruptedException {
        call("DELETE", volume);
    }

    private byte[] call(String method, DynamicVolume volume) throws IOException, InterruptedException {
        var request =
                new Request(method, List.of(PATH), Map.of(), Map.of(), Bytes.copyOf(JsonCodec.write(volume)), Map.of());
        return Tunnel.forward(request, server.nodes().openTunnel(volume.home())).successfulBody();
    }
}
