package dev.caravan.server.simulation;

import dev.caravan.model.alloc.Allocation;
import java.util.Objects;

/** Assertions that cost next to nothing while they hold, for a seed makes many thousands. */
final class Expect {
    private Expect() {}

    static void that(boolean holds, String promise, Object subject) {
        if (!holds) throw new AssertionError("broken: %s (%s)".formatted(promise, describe(subject)));
    }

    static void equal(Object actual, Object expected, String what) {
        if (!Objects.equals(actual, expected))
            throw new AssertionError("broken: %s is %s, and should be %s".formatted(what, actual, expected));
    }

    static String describe(Object subject) {
        if (!(subject instanceof Allocation each)) return String.valueOf(subject);
        return "%s %.8s v%d on %s: %s, %s%s%s"
                .formatted(
                        each.name(),
                        each.id(),
                        each.spec().version(),
                        each.nodeName(),
                        each.desiredStatus(),
                        each.clientStatus(),
                        each.isCanary() ? ", canary" : "",
                        each.isHealthy() ? ", healthy" : each.isUnhealthy() ? ", unhealthy" : "");
    }
}
