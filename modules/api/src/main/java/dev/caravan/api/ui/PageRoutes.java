package dev.caravan.api.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Reply;
import dev.caravan.api.http.Request;
import dev.caravan.api.http.Route;
import dev.caravan.state.Refusal;
import dev.caravan.ui.Asset;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The UI's own files, which every agent serves. They hold nothing of the cluster, so they need no token. */
public record PageRoutes(UiSettings settings, String region) {
    private record Shown(String region, Map<String, String> label, Map<String, String> links) {}

    public List<Route> routes() {
        return Stream.of(
                        Route.get("/", Permission.ANYONE, PageRoutes::toOverview),
                        Route.get("/ui", Permission.ANYONE, PageRoutes::toOverview),
                        Route.get(
                                "/ui/settings.json",
                                Permission.ANYONE,
                                request -> Reply.json(request, new Shown(region, settings.label(), settings.links()))),
                        Route.get(
                                "/ui/assets/:name",
                                Permission.ANYONE,
                                request -> file(request.variable("name"), "public, max-age=31536000, immutable")),
                        // The page reads the rest of its address itself.
                        Route.get("/ui/*page", Permission.ANYONE, _ -> file("index.html", "no-cache")))
                .map(route -> settings.enabled()
                        ? route
                        : route.around(_ -> _ -> Reply.text(404, "This agent's web UI is turned off.")))
                .toList();
    }

    /** The query may hold a one-time token. */
    private static Reply toOverview(Request request) {
        String query = request.query().entrySet().stream()
                .flatMap(parameter -> parameter.getValue().stream()
                        .map(value ->
                                URLEncoder.encode(parameter.getKey(), UTF_8) + "=" + URLEncoder.encode(value, UTF_8)))
                .collect(joining("&"));
        return Reply.empty(307).withHeaders(Map.of("Location", query.isEmpty() ? "/ui/" : "/ui/?" + query));
    }

    private Reply file(String name, String caching) throws IOException {
        Asset asset = Asset.named(name).orElseThrow(() -> Refusal.notFound("file"));
        Map<String, String> headers = Map.of(
                Reply.CONTENT_TYPE,
                asset.contentType(),
                "Cache-Control",
                caching,
                "Content-Security-Policy",
                settings.contentSecurityPolicy(),
                "Referrer-Policy",
                "no-referrer");
        return new Reply(200, headers, false, out -> out.write(asset.content()));
    }
}
