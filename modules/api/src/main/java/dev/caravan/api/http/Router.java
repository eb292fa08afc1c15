package dev.caravan.api.http;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.acl.Authenticator;
import dev.caravan.filter.FilterException;
import dev.caravan.node.error.NodeException;
import dev.caravan.state.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a request's route, and turns whatever goes wrong into a status and a reason. */
public final class Router {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);

    private final Map<List<String>, Map<String, Route>> byPattern = new LinkedHashMap<>();

    /** For each segment that follows /v1, the patterns that may match, best first. */
    private final Map<String, List<Map<String, Route>>> byResource = new HashMap<>();

    private final Authenticator authenticator;
    private final Handler otherwise;

    /** @param otherwise takes the requests whose path no route has */
    public Router(List<Route> routes, Authenticator authenticator, Handler otherwise) {
        this.authenticator = authenticator;
        this.otherwise = otherwise;
        routes.stream()
                .sorted(Comparator.comparingInt(Route::fixedSegments).reversed())
                .forEach(route -> byPattern
                        .computeIfAbsent(route.pattern(), _ -> new HashMap<>())
                        .put(route.method(), route));
        for (Route route : routes) {
            if (route.pattern().size() > 1)
                byResource.computeIfAbsent(route.pattern().get(1), this::patternsFor);
        }
    }

    private List<Map<String, Route>> patternsFor(String resource) {
        return byPattern.values().stream()
                .filter(methods -> methods.values().iterator().next().mayHaveSecond(resource))
                .toList();
    }

    Authenticator authenticator() {
        return authenticator;
    }

    public List<Route> routes() {
        return byPattern.values().stream()
                .flatMap(methods -> methods.values().stream())
                .toList();
    }

    public Reply handle(Request request) throws InterruptedException {
        try {
            return dispatch(request);
        } catch (HttpError e) {
            return Reply.text(e.status(), reasonOf(e));
        } catch (Refusal e) {
            return Reply.text(statusOf(e), e.reason());
        } catch (NodeException e) {
            return Reply.text(statusOf(e), reasonOf(e));
        } catch (FilterException e) {
            return Reply.text(400, "failed to read filter expression: " + e.getMessage());
        } catch (UncheckedIOException | IOException e) {
            return Reply.text(500, reasonOf(e));
        } catch (RuntimeException e) {
            LOG.error("{} /{} failed", request.method(), String.join("/", request.path()), e);
            return Reply.text(500, "internal error, of which the agent's log has the details: " + e);
        }
    }

    private Reply dispatch(Request request) throws IOException, InterruptedException {
        Collection<Map<String, Route>> likely =
                request.path().size() > 1 ? byResource.get(request.path().get(1)) : null;
        for (Map<String, Route> methods : likely != null ? likely : byPattern.values()) {
            Map<String, String> values = methods.values().iterator().next().match(request.path());
            if (values == null) continue;
            Route route = methods.get(request.method());
            if (route == null) throw new HttpError(405, "Invalid method");
            return route.handler().handle(request.matched(route, values, authenticator));
        }
        return otherwise.handle(request);
    }

    private static String reasonOf(Exception e) {
        return requireNonNullElse(e.getMessage(), e.toString());
    }

    private static int statusOf(Refusal refusal) {
        return switch (refusal.kind()) {
            case INVALID -> 400;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case UNAVAILABLE -> 500;
        };
    }

    private static int statusOf(NodeException refusal) {
        return switch (refusal.kind()) {
            case BAD_REQUEST -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case FAILED -> 500;
        };
    }
}
