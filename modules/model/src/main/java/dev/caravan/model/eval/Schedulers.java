package dev.caravan.model.eval;

import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.job.JobType;
import java.util.List;
import java.util.Optional;

/**
 * Which evaluations a server works off while it leads. One thread makes all plans, so any count above zero is alike.
 *
 * @param enabled job types, and {@code _core}, which Nomad lists for its own chores
 */
public record Schedulers(
        @Json("num_schedulers") int count,
        @Json("enabled_schedulers") List<String> enabled) {
    public static final List<String> KINDS = List.of("service", "batch", "system", "sysbatch", "_core");
    public static final Schedulers DEFAULT = new Schedulers(1, KINDS);

    public boolean takes(JobType type) {
        return count > 0 && enabled.contains(WireNames.of(type));
    }

    /** What is wrong with the list of kinds, if anything. */
    public Optional<String> mistake() {
        return enabled.stream()
                .filter(kind -> !KINDS.contains(kind))
                .findFirst()
                .map(kind -> "has \"%s\", which is not one of %s".formatted(kind, String.join(", ", KINDS)));
    }
}
