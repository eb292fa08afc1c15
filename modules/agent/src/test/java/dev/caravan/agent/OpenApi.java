package dev.caravan.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.caravan.api.http.Route;
import dev.caravan.model.Release;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes the API's description from an agent's routes, and from operations.txt for what a route does not declare. */
final class OpenApi {
    /** Pages, and what only agents and the web UI ask. */
    private static final Pattern PRIVATE =
            Pattern.compile("/(ui.*)?|/v1/internal/.*|/v1/acl/(identity/check|token/self/principal)");

    private static final Map<String, String> PARAMETER_SETS =
            Map.of("read", "index wait stale", "page", "prefix filter per_page next_token");

    private record Row(String summary, String body, String reply, String parameters, String permission) {}

    private final Map<String, Row> rows = new TreeMap<>();
    private final OpenApiSchemas schemas = new OpenApiSchemas();

    private OpenApi() throws IOException {
        for (String line : Files.readAllLines(Path.of("src/test/resources/operations.txt"))) {
            if (line.startsWith("#")) continue;
            List<String> cells = Stream.of((line + "||||").split("\\|", -1))
                    .map(String::strip)
                    .toList();
            rows.put(cells.get(0), new Row(cells.get(1), cells.get(2), cells.get(3), cells.get(4), cells.get(5)));
        }
    }

    static String describe(List<Route> routes) throws IOException {
        return JsonCodec.writePretty(new OpenApi()
                                .document(routes.stream()
                                        .filter(route ->
                                                !PRIVATE.matcher(pathOf(route)).matches())
                                        .toList()))
                        .replace("    ", " ")
                + "\n";
    }

    /** The type that operations.txt gives to each reply that has one, by route. */
    static Map<String, String> replyTypes() throws IOException {
        Map<String, String> types = new TreeMap<>();
        new OpenApi().rows.forEach((route, row) -> types.put(route, row.reply()));
        types.values().removeIf(String::isEmpty);
        return types;
    }

    private static String pathOf(Route route) {
        return "/" + String.join("/", route.pattern());
    }

    private static String nameOf(Route route) {
        return route.method() + " " + pathOf(route);
    }

    private Object document(List<Route> routes) {
        assertThat(rows.keySet())
                .as("the routes of operations.txt")
                .containsExactlyInAnyOrderElementsOf(
                        routes.stream().map(OpenApi::nameOf).toList());
        assertThat(routes.stream()
                        .filter(route -> permissionOf(route).isEmpty())
                        .map(OpenApi::nameOf))
                .as("routes whose permission operations.txt must name")
                .isEmpty();
        Map<String, Map<String, Object>> paths = new TreeMap<>();
        for (Route route : routes) {
            paths.computeIfAbsent(pathOf(route).replaceAll("[:*](\\w+)", "{$1}"), _ -> new TreeMap<>())
                    .put(route.method().toLowerCase(Locale.ROOT), operation(route, rows.get(nameOf(route))));
        }
        return Map.of(
                "openapi", "3.0.3",
                "info",
                        Map.of(
                                "title",
                                "Caravan",
                                "version",
                                Release.VERSION,
                                "description",
                                "Nomad's HTTP API, as Caravan serves it. POST does what PUT does. Any field may be null or left out. A job's ID and a variable's path may hold slashes."),
                "servers", List.of(Map.of("url", "http://127.0.0.1:4646")),
                "security", List.of(Map.of("token", List.of()), Map.of()),
                "paths", paths,
                "components",
                        Map.of(
                                "schemas",
                                schemas.all(),
                                "parameters",
                                Map.of(
                                        "namespace",
                                        parameter("namespace", "query"),
                                        "region",
                                        parameter("region", "query")),
                                "responses",
                                Map.of(
                                        "refusal",
                                        Map.of(
                                                "description",
                                                "The reason for a refusal",
                                                "content",
                                                Map.of("text/plain", Map.of("schema", Map.of("type", "string"))))),
                                "securitySchemes",
                                Map.of("token", Map.of("type", "apiKey", "in", "header", "name", "X-Nomad-Token"))));
    }

    private String permissionOf(Route route) {
        String written = rows.get(nameOf(route)).permission();
        return written.isEmpty() ? route.permission().describe() : written;
    }

    private Object operation(Route route, Row row) {
        List<Object> parameters = new ArrayList<>();
        for (String segment : route.pattern()) {
            if (segment.matches("[:*].+")) parameters.add(parameter(segment.substring(1), "path"));
        }
        for (String name : List.of("namespace", "region"))
            parameters.add(Map.of("$ref", "#/components/parameters/" + name));
        Stream.of(row.parameters().split(" ", -1))
                .flatMap(word ->
                        Stream.of(PARAMETER_SETS.getOrDefault(word, word).split(" ", -1)))
                .filter(name -> !name.isEmpty())
                .forEach(name -> parameters.add(parameter(name, "query")));
        Object success = row.reply().isEmpty()
                ? Map.of("description", "Success")
                : Map.of("description", "Success", "content", json(row.reply()));
        Map<String, Object> operation = new TreeMap<>(Map.of(
                "operationId",
                        nameOf(route)
                                .toLowerCase(Locale.ROOT)
                                .replace("/v1", "")
                                .replaceAll("[:*]", "by_")
                                .replaceAll("\\W+", "_"),
                "summary", row.summary(),
                "description", "With ACLs on, it takes " + permissionOf(route) + ".",
                "tags", List.of(route.pattern().get(route.pattern().getFirst().equals("v1") ? 1 : 0)),
                "parameters", parameters,
                "responses", Map.of("2XX", success, "default", Map.of("$ref", "#/components/responses/refusal"))));
        if (!row.body().isEmpty()) operation.put("requestBody", Map.of("content", json(row.body())));
        return operation;
    }

    private static Object parameter(String name, String place) {
        return Map.of("name", name, "in", place, "required", place.equals("path"), "schema", Map.of("type", "string"));
    }

    private Object json(String type) {
        return Map.of("application/json", Map.of("schema", schemas.of(type)));
    }
}
