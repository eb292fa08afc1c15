package dev.caravan.api.cluster;

import dev.caravan.api.http.Handler;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Tunnel;
import dev.caravan.cluster.gossip.Advertisement;
import dev.caravan.cluster.gossip.KnownServer;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.protocol.MessageStream;
import dev.caravan.server.Server;
import dev.caravan.state.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gets a request, whole and with its token, to the server that should answer it. */
public record Forwarding(Server server) {
    private record JobRegion(@Nullable Named job) {}

    private record Named(String region) {}

    /** Answers in the region that is asked for, on any server. */
    public Handler inRegion(Handler here) {
        return request -> {
            String region = regionOf(request);
            return isOwn(region) ? here.handle(request) : toRegion(request, region);
        };
    }

    /** Answers on the leader of the region that is asked for, except that any of its servers takes a stale read. */
    public Handler atLeaderUnlessStale(Handler here) {
        return inRegion(
                request -> isRead(request) && request.isOn("stale") ? here.handle(request) : atLeader(request, here));
    }

    public Handler atLeader(Handler here) {
        return inRegion(request -> atLeader(request, here));
    }

    /** A read is tried again if the leader changes under it. A write is not, since it may have taken effect. */
    private Reply atLeader(Request request, Handler here) throws IOException, InterruptedException {
        for (int tries = 1; ; tries++) {
            boolean mayRetry = isRead(request) && tries < 3;
            Optional<MessageStream> leader = server.openToLeader(Tunnel.TO_SERVER);
            try {
                return leader.isEmpty() ? here.handle(request) : Tunnel.forward(request, leader.get());
            } catch (Refusal refusal) {
                if (!mayRetry
                        || refusal.kind() != Refusal.Kind.UNAVAILABLE
                        || server.logStatus().leads()) throw refusal;
            } catch (IOException e) {
                if (leader.isEmpty()) throw e;
                if (!mayRetry)
                    throw Refusal.unavailable(
                            "No cluster leader: it was lost before it answered, so the request may or may not take effect");
            }
        }
    }

    public Reply toRegion(Request request, String region) throws IOException {
        return Tunnel.forward(
                request.withParam("region", region), server.cluster().openToRegion(region, Tunnel.TO_SERVER));
    }

    /** @param named "leader", or a server's ID or name, with or without its region */
    public Reply toServer(Request request, String named, Handler here) throws IOException, InterruptedException {
        if (named.equals("leader")) return atLeader(here).handle(request);
        String qualified = named + "."
                + (request.param("region").isEmpty() ? server.settings().region() : request.param("region"));
        Advertisement target = server.cluster().gossip().servers().stream()
                .map(KnownServer::about)
                .filter(about -> about.id().equals(named)
                        || about.name().equals(named)
                        || about.name().equals(qualified))
                .findFirst()
                .orElseThrow(() -> HttpError.badRequest("unknown Nomad server \"" + named + "\""));
        Advertisement self = server.cluster().gossip().self();
        if (target.equals(self)) return here.handle(request);
        // This server would hand the request to itself without end.
        if (target.rpc().equals(self.rpc()))
            throw Refusal.unavailable(
                    "No path to server %s: %s has its address now".formatted(target.name(), self.name()));
        return Tunnel.forward(
                request.withParam("server_id", target.id()), server.cluster().openTo(target, Tunnel.TO_SERVER));
    }

    /** "global" is what a job names when it names no region, so it means this one unless a region has that name. */
    private boolean isOwn(String region) {
        return region.isEmpty()
                || region.equals(server.settings().region())
                || (region.equals("global") && !server.cluster().regions().contains(region));
    }

    /** It only skims a job for its region: the caller has not been checked yet, so nothing else may be built from it. */
    private static String regionOf(Request request) {
        String asked = request.param("region");
        if (!asked.isEmpty() || !carriesJob(request)) return asked;
        try {
            Named job = JsonCodec.read(JobRegion.class, request.body().open()).job();
            return job == null || job.region().equals("global") ? "" : job.region();
        } catch (CodecException _) {
            return ""; // the route says what is wrong with it
        }
    }

    private static boolean carriesJob(Request request) {
        if (!request.method().equals("PUT")) return false;
        List<String> path = request.path();
        if (path.equals(List.of("v1", "jobs"))) return true;
        String job = request.variables().get("job");
        String rest = String.join("/", path.subList(1, path.size()));
        return job != null && (rest.equals("job/" + job) || rest.equals("job/" + job + "/plan"));
    }

    private static boolean isRead(Request request) {
        return request.method().equals("GET");
    }
}
