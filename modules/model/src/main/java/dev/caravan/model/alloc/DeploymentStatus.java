package dev.caravan.model.alloc;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** @param healthy null until it is decided, which happens once */
public record DeploymentStatus(
        @Nullable Boolean healthy, @Nullable Instant timestamp, boolean canary, long modifyIndex) {}
