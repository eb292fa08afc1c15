package dev.caravan.api.http;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One method on one path. It cannot be declared without its permission, which is checked where the handler runs.
 *
 * @param pattern segments, of which {@code :name} stands for one and {@code *name} for one or more. Job IDs and variable
 *     paths hold slashes, and clients send them as they are.
 */
public record Route(String method, List<String> pattern, Permission permission, Handler handler) {
    public static Route get(String path, Permission permission, Handler handler) {
        return of("GET", path, permission, handler);
    }

    public static Route put(String path, Permission permission, Handler handler) {
        return of("PUT", path, permission, handler);
    }

    public static Route delete(String path, Permission permission, Handler handler) {
        return of("DELETE", path, permission, handler);
    }

    private static Route of(String method, String path, Permission permission, Handler handler) {
        return new Route(method, List.of(path.substring(1).split("/", -1)), permission, guarded(handler));
    }

    /** The wrapper runs before the check. It may hand a request to an agent that checks it, or to a {@link #guarded} handler. */
    public Route around(UnaryOperator<Handler> wrapper) {
        return new Route(method, pattern, permission, wrapper.apply(handler));
    }

    /** Puts a handler behind the permission of the route that its request came by. */
    public static Handler guarded(Handler handler) {
        return new Guard(handler);
    }

    /** Of two patterns that match a path, the one with more fixed segments is meant. */
    int fixedSegments() {
        return (int) pattern.stream().filter(segment -> !isVariable(segment)).count();
    }

    boolean mayHaveSecond(String segment) {
        return pattern.size() < 2
                || isVariable(pattern.getFirst())
                || isVariable(pattern.get(1))
                || pattern.get(1).equals(segment);
    }

    /** The values of the pattern's variables, or null if the path does not match. */
    @Nullable
    Map<String, String> match(List<String> path) {
        int spare = path.size() - pattern.size();
        if (spare < 0) return null;
        Map<String, String> values = Map.of();
        int position = 0;
        for (String segment : pattern) {
            if (!isVariable(segment)) {
                if (!segment.equals(path.get(position++))) return null;
                continue;
            }
            int end = position + 1 + (segment.charAt(0) == '*' ? spare : 0);
            if (values.isEmpty()) values = new HashMap<>();
            values.put(segment.substring(1), String.join("/", path.subList(position, end)));
            position = end;
        }
        return position == path.size() ? values : null;
    }

    private static boolean isVariable(String segment) {
        return segment.startsWith(":") || segment.startsWith("*");
    }
}
