package dev.caravan.model.job;

import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.NotInHcl;
import dev.caravan.model.schema.Range;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Launches a child of a batch job on a schedule.
 *
 * @param specs cron expressions; the job is launched whenever one of them is due
 * @param spec deprecated; use {@code crons}
 * @param prohibitOverlap skip a launch while an earlier child still runs
 * @param keepRuns this many of the latest finished children are spared by garbage collection; not in Nomad
 */
@RecordBuilder
public record Periodic(
        @Default("true") Boolean enabled,
        @Hcl("crons") List<String> specs,
        @Hcl("cron") String spec,
        @Default("false") Boolean prohibitOverlap,
        @Default("UTC") String timeZone,
        @NotInHcl @Default("cron") String specType,
        @OmitEmpty @Range @Nullable Integer keepRuns)
        implements PeriodicBuilder.With {

    /** The expressions in either spelling. */
    public List<String> expressions() {
        return spec.isEmpty() ? specs : List.of(spec);
    }
}
