package dev.caravan.model.view;

import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.volume.DynamicVolume;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The requests and replies under {@code /v1/volume/host}. */
public final class VolumeBodies {
    private VolumeBodies() {}

    public record Put(@Nullable DynamicVolume volume) {}

    /** @param state "ready", "pending" until its node lists it, or "unavailable" while that node is not up */
    public record View(
            @Inline DynamicVolume volume,
            String state,
            @OmitEmpty List<AllocationStub> allocations) {}

    public record Saved(View volume, String warnings, long index) {}
}
