package dev.caravan.cli.client;

import dev.caravan.model.namespace.Namespace;
import java.util.List;

/**
 * The API of one agent, as seen from a namespace and a region.
 *
 * @param namespace empty for the default one
 * @param region empty for the agent's own
 */
public record ApiClient(Connection connection, String namespace, String region) {
    public ApiClient inNamespace(String other) {
        return new ApiClient(connection, other, region);
    }

    public ApiClient inRegion(String other) {
        return new ApiClient(connection, namespace, other);
    }

    public boolean spansNamespaces() {
        return namespace.equals(Namespace.ALL);
    }

    /** A request for a path, in which each {@code {}} stands for one of the values, escaped. */
    public Call at(String pattern, Object... values) {
        StringBuilder path = new StringBuilder();
        int done = 0;
        for (Object value : values) {
            int next = pattern.indexOf("{}", done);
            path.append(pattern, done, next).append(Call.escape(value.toString()));
            done = next + 2;
        }
        return scoped(path + pattern.substring(done));
    }

    /** A request for a prefix followed by a path of the user's, whose slashes stay. */
    public Call under(String prefix, String path) {
        return scoped(prefix + Call.escape(path).replace("%2F", "/"));
    }

    private Call scoped(String path) {
        return new Call(connection, path, List.of())
                .with("namespace", namespace)
                .with("region", region);
    }
}
