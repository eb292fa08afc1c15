package dev.caravan.api.monitor;

import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.model.Id;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.Json;
import dev.caravan.model.eval.Schedulers;
import dev.caravan.server.Server;
import dev.caravan.server.leader.Controls;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Shows and changes which evaluations this server works off. A change lasts until it restarts or reloads. */
public record SchedulerRoutes(String serverName, @Nullable Server server, Instant started) {
    private record Config(
            @Json("server_id") String serverId, @Inline Schedulers schedulers) {}

    private record Worker(
            @Json("id") Id id,
            @Json("enabled_schedulers") List<String> enabled,
            @Json("started") Instant started,
            @Json("status") String status,
            @Json("workload_status") String workloadStatus) {}

    private record Workers(
            @Json("server_id") String serverId,
            @Json("schedulers") List<Worker> schedulers) {}

    public List<Route> routes() {
        return List.of(
                Route.get("/v1/agent/schedulers", Permission.AGENT_READ, this::list),
                Route.get("/v1/agent/schedulers/config", Permission.AGENT_READ, this::show),
                Route.put("/v1/agent/schedulers/config", Permission.AGENT_WRITE, this::change));
    }

    private Server own() {
        if (server == null) throw HttpError.badRequest("Server only endpoint");
        return server;
    }

    private Reply list(Request request) {
        Schedulers schedulers = own().controls().schedulers();
        boolean works =
                own().isLeader() && !own().state().settings().scheduler().pauseEvalBroker();
        Worker only = new Worker(
                Id.hashOf(serverName),
                schedulers.enabled(),
                started,
                works ? "Started" : "Paused",
                works ? "Running" : "Paused");
        return Reply.json(request, new Workers(serverName, schedulers.count() == 0 ? List.of() : List.of(only)));
    }

    private Reply show(Request request) {
        return Reply.json(request, new Config(serverName, own().controls().schedulers()));
    }

    private Reply change(Request request) {
        Controls controls = own().controls();
        Schedulers wanted = request.json(Schedulers.class);
        if (wanted.count() < 0) throw HttpError.badRequest("num_schedulers must not be negative");
        if (wanted.enabled().isEmpty())
            throw HttpError.badRequest(
                    "enabled_schedulers must name at least one of " + String.join(", ", Schedulers.KINDS));
        wanted.mistake().ifPresent(mistake -> {
            throw HttpError.badRequest("enabled_schedulers " + mistake);
        });
        controls.setSchedulers(wanted);
        return show(request);
    }
}
