package dev.caravan.model.job;

import dev.caravan.model.codec.WireNames;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.OneOf;
import dev.caravan.model.schema.Required;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Another job in the same namespace that must get somewhere before this one starts.
 *
 * @param job its ID; for a periodic or parameterized job, its latest child counts
 * @param status {@code complete} once all its batch work has succeeded, or {@code healthy} once all of it runs well
 * @param timeout how long to wait before giving up; for ever unless set
 */
@RecordBuilder
public record Prerequisite(
        @Label @Required String job,

        @Default("complete") @OneOf(Prerequisite.Status.class)
        String status,

        @Nullable Duration timeout)
        implements PrerequisiteBuilder.With {
    public enum Status {
        COMPLETE,
        HEALTHY
    }

    public Status statusKind() {
        return WireNames.require(Status.class, status);
    }
}
