package dev.caravan.api.monitor;

import dev.caravan.api.http.Route;
import dev.caravan.model.metrics.Meters;
import dev.caravan.model.metrics.Series;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;

/** Counts the requests that a server answers, and times those that Nomad has a name for. */
public final class RequestTimes {
    private static final Series REQUESTS = Series.named("nomad.rpc.request");
    private static final Series QUERIES = Series.named("nomad.rpc.query");

    /** By the method and the fixed segments of the path, with * for each of the others. */
    private static final Map<String, String> NAMES = """
            GET jobs job.list
            PUT jobs job.register
            GET job/* job.get_job
            PUT job/* job.register
            DELETE job/* job.deregister
            PUT job/*/plan job.plan
            PUT job/*/dispatch job.dispatch
            PUT job/*/evaluate job.evaluate
            PUT job/*/revert job.revert
            PUT job/*/stable job.stable
            PUT job/*/scale job.scale
            GET job/*/scale job.scale_status
            GET job/*/allocations job.allocations
            GET job/*/evaluations job.evaluations
            GET job/*/deployments job.deployments
            GET job/*/deployment job.latest_deployment
            GET job/*/versions job.get_job_versions
            GET job/*/summary job_summary.get_job_summary
            PUT validate/job job.validate
            GET allocations alloc.list
            GET allocation/* alloc.get_alloc
            PUT allocation/*/stop alloc.stop
            GET evaluations eval.list
            GET evaluation/* eval.get_eval
            GET evaluation/*/allocations eval.allocations
            GET deployments deployment.list
            GET deployment/* deployment.get_deployment
            GET deployment/allocations/* deployment.allocations
            PUT deployment/promote/* deployment.promote
            PUT deployment/pause/* deployment.pause
            PUT deployment/fail/* deployment.fail
            GET nodes client.list
            GET node/* client.get_node
            GET node/*/allocations client.get_allocs
            PUT node/*/drain client.update_drain
            PUT node/*/eligibility client.update_eligibility
            PUT node/*/evaluate client.evaluate
            PUT node/*/purge client.deregister
            GET namespaces namespace.list_namespace
            GET namespace/* namespace.get_namespace
            GET services service_registration.list
            GET service/* service_registration.get_service
            GET vars variables.list
            GET var/* variables.read
            PUT var/* variables.apply
            DELETE var/* variables.apply
            PUT search search.prefix_search
            PUT search/fuzzy search.fuzzy_search
            """.lines().collect(Collectors.toMap(
            line -> line.substring(0, line.lastIndexOf(' ')), line -> line.substring(line.lastIndexOf(' ') + 1)));

    private RequestTimes() {}

    public static Route timed(Route route, Meters meters) {
        String path = route.pattern().stream()
                .skip(1)
                .map(segment -> segment.startsWith(":") || segment.startsWith("*") ? "*" : segment)
                .collect(Collectors.joining("/"));
        String name = NAMES.get(route.method() + " " + path);
        Series timer = name == null ? null : Series.named("nomad." + name);
        return route.around(handler -> request -> {
            meters.count(REQUESTS);
            if (route.method().equals("GET")) meters.count(QUERIES);
            long start = System.nanoTime();
            try {
                return handler.handle(request);
            } finally {
                if (timer != null) meters.time(timer, Duration.ofNanos(System.nanoTime() - start));
            }
        });
    }
}
