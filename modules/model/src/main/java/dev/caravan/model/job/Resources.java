package dev.caravan.model.job;

import dev.caravan.model.codec.Json;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a task reserves on its node.
 *
 * @param cpu in MHz; 100 unless {@code cores} is set
 * @param cores whole cores for this task alone, in place of {@code cpu}
 * @param memoryMb in MiB
 * @param memoryMaxMb the hard limit in MiB where oversubscription is on; -1 for none
 * @param secretsMb the size of the secrets folder in MiB, which counts as memory
 * @param diskMb ignored; use the group's {@code ephemeral_disk}
 * @param iops ignored
 * @param networks deprecated; declare it in the group
 */
@RecordBuilder
public record Resources(
        @Json("CPU") Integer cpu,
        @Default("0") @Range Integer cores,
        @Hcl("memory") @Default("300") @Range(min = 10) Integer memoryMb,

        @Hcl("memory_max") @Default(value = "0", at = Stage.ADMITTED) @Range(min = -1)
        Integer memoryMaxMb,

        @Hcl("secrets") @Default(value = "0", at = Stage.ADMITTED) @Range
        Integer secretsMb,

        @Hcl("disk") @Default(value = "0", at = Stage.ADMITTED)
        Integer diskMb,

        @Json("IOPS") @Default(value = "0", at = Stage.ADMITTED)
        Integer iops,

        List<Network> networks,
        List<Device> devices,
        @Json("NUMA") @Nullable Numa numa)
        implements ResourcesBuilder.With {}
