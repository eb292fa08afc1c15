package dev.caravan.model.version;

import dev.caravan.model.job.Submission;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/** A spec, and what is said about it afterwards. */
@RecordBuilder
public record JobVersion(
        JobSpec spec,
        boolean stable,
        @Nullable VersionTag tag,
        @Nullable Submission submission,
        long modifyIndex) implements JobVersionBuilder.With {}
