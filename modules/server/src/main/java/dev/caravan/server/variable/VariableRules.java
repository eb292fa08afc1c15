package dev.caravan.server.variable;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Durations;
import dev.caravan.model.Id;
import dev.caravan.model.namespace.Namespace;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.model.variable.VariableLock;
import dev.caravan.state.Refusal;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/** What a variable's path, items and lock may be. */
final class VariableRules {
    private static final Pattern PATH = Pattern.compile("[a-zA-Z0-9_~/-]{1,128}");
    private static final Pattern RESERVED_BUT_ALLOWED = Pattern.compile("nomad/(jobs(/.*)?|job-templates/[^/]+)");
    private static final int MAX_ITEM_BYTES = 64 * 1024;
    private static final Duration SHORTEST_TTL = Duration.ofSeconds(10);
    private static final Duration LONGEST_TTL = Duration.ofHours(24);
    private static final Duration DEFAULT_LOCK_TIME = Duration.ofSeconds(15);

    private VariableRules() {}

    static void check(VariableKey key, Map<String, String> items) {
        String path = key.path();
        if (key.namespace().equals(Namespace.ALL)) throw Refusal.invalid("can not target wildcard (\"*\") namespace");
        if (!PATH.matcher(path).matches()) {
            throw Refusal.invalid(
                    "invalid path \"%s\": use up to 128 letters, digits and the signs - _ ~ /".formatted(path));
        }
        if ((path + "/").startsWith("nomad/")
                && !RESERVED_BUT_ALLOWED.matcher(path).matches()) {
            throw Refusal.invalid(
                    "invalid path \"%s\": under nomad/ only nomad/jobs, what is below it, and nomad/job-templates/NAME are allowed"
                            .formatted(path));
        }
        long bytes = items.entrySet().stream()
                .mapToLong(item -> (item.getKey() + item.getValue()).getBytes(UTF_8).length)
                .sum();
        if (bytes > MAX_ITEM_BYTES) {
            throw Refusal.invalid(
                    "variables are limited to 64KiB in total size, and this has %d bytes".formatted(bytes));
        }
    }

    static VariableLock lock(Id id, String ttl, String delay) {
        Duration timeToLive = duration(ttl, "TTL");
        if (timeToLive.compareTo(SHORTEST_TTL) < 0 || timeToLive.compareTo(LONGEST_TTL) > 0) {
            throw Refusal.invalid("a lock's TTL must be between 10 seconds and 24 hours, not " + ttl);
        }
        return new VariableLock(
                id.toString(), Durations.format(timeToLive), Durations.format(duration(delay, "LockDelay")));
    }

    private static Duration duration(String text, String field) {
        try {
            Duration duration = text.isEmpty() ? Duration.ZERO : Durations.parse(text);
            if (duration.isNegative()) throw Refusal.invalid("a lock's " + field + " cannot be negative");
            return duration.isZero() ? DEFAULT_LOCK_TIME : duration;
        } catch (IllegalArgumentException e) {
            throw Refusal.invalid("a lock's " + field + ": " + e.getMessage());
        }
    }
}
