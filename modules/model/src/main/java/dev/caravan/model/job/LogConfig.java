package dev.caravan.model.job;

import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.ReplacesAllocation;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * How much of a task's output its node keeps.
 *
 * @param maxFileSizeMb in MiB
 * @param enabled ignored; use {@code disabled}
 */
@RecordBuilder
public record LogConfig(
        @Default("10") @Range(min = 1) Integer maxFiles,
        @Hcl("max_file_size") @Default("10") @Range(min = 1) Integer maxFileSizeMb,
        @Default("false") @ReplacesAllocation Boolean disabled,
        @OmitEmpty @Nullable Boolean enabled)
        implements LogConfigBuilder.With {}
