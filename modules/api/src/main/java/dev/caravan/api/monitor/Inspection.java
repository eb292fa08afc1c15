package dev.caravan.api.monitor;

import dev.caravan.api.http.Handler;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Route;
import java.util.List;
import java.util.Map;

/**
 * What an agent offers to those who look inside it.
 *
 * @param mayDebug it has {@code enable_debug}, or ACLs that decide who may see its profiles and its machine
 */
public record Inspection(Metrics metrics, AgentLog log, boolean mayDebug) {
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    /** Open to anyone, as in Nomad, and never handed on. */
    public Route metricsRoute() {
        return Route.get("/v1/metrics", Permission.ANYONE, request -> {
            if (!request.param("format").equals("prometheus")) return Reply.json(request, metrics.report());
            String text = metrics.forPrometheus()
                    .orElseThrow(
                            () -> new HttpError(415, "Prometheus is not enabled: set telemetry.prometheus_metrics"));
            return Reply.text(200, text).withHeaders(Map.of(Reply.CONTENT_TYPE, PROMETHEUS_TEXT));
        });
    }

    /** Those that can be asked of any agent, by {@code node_id} or {@code server_id}. */
    public List<Route> addressedRoutes() {
        MonitorRoutes logs = new MonitorRoutes(log);
        return List.of(
                Route.get("/v1/agent/monitor", Permission.AGENT_READ, logs::follow),
                Route.get("/v1/agent/monitor/export", Permission.AGENT_READ, logs::export),
                Route.get(
                        "/v1/agent/host",
                        Permission.AGENT_READ,
                        forDebugging(request -> Reply.json(request, HostReport.read()))),
                Route.get("/v1/agent/pprof/:profile", Permission.AGENT_WRITE, forDebugging(Profiles::take)));
    }

    private Handler forDebugging(Handler handler) {
        return request -> {
            if (!mayDebug)
                throw new HttpError(403, "Permission denied: without ACLs, this needs enable_debug on the agent");
            return handler.handle(request);
        };
    }
}
