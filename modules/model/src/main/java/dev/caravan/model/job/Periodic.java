package dev.caravan.model.job;

import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.NotInHcl;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;

/**
 * Launches a child of a batch job on a schedule.
 *
 * @param specs cron expressions; the job is launched whenever one of them is due
 * @param spec deprecated; use {@code crons}
 * @param prohibitOverlap skip a launch while an earlier child still runs
 */
@RecordBuilder
public record Periodic(
        @Default("true") Boolean enabled,
        @Hcl("crons") List<String> specs,
        @Hcl("cron") String spec,
        @Default("false") Boolean prohibitOverlap,
        @Default("UTC") String timeZone,
        @NotInHcl @Default("cron") String specType)
        implements PeriodicBuilder.With {

    /** The expressions in either spelling. */
    public List<String> expressions() {
        return spec.isEmpty() ? specs : List.of(spec);
    }
}
