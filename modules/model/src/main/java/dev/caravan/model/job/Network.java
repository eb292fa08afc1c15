package dev.caravan.model.job;

import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.schema.Assignable;
import dev.caravan.model.schema.DiffName;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Identifies;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An allocation's network and its ports.
 *
 * @param mode {@code host} unless set; also {@code bridge}, {@code none} or {@code cni/NAME}
 * @param mbits ignored
 */
@RecordBuilder
public record Network(
        @OmitEmpty @Identifies String mode,
        @OmitEmpty String hostname,
        @Hcl("port") @DiffName("Static Port") @OmitEmpty List<Port> reservedPorts,
        @Hcl("port") @DiffName("Dynamic Port") @OmitEmpty List<Port> dynamicPorts,
        @OmitEmpty @Nullable Dns dns,

        @Json("CNI") @DiffName("CNIConfig") @OmitEmpty @Nullable
        Cni cni,

        @Json("MBits") @OmitEmpty @Nullable Integer mbits,
        @OmitEmpty String device,
        @Json("CIDR") @OmitEmpty String cidr,
        @OmitEmpty String ip)
        implements NetworkBuilder.With {

    /** How the containers or processes of an allocation resolve names. */
    public record Dns(List<String> servers, List<String> searches, List<String> options) {}

    /** Arguments for the CNI plugins. */
    public record Cni(@Assignable Map<String, String> args) {}

    /** Static ports first, then dynamic ones. */
    public List<Port> ports() {
        return Stream.concat(reservedPorts.stream(), dynamicPorts.stream()).toList();
    }

    /** Whether tasks share the node's network. */
    public boolean usesHostNetwork() {
        return mode.isEmpty() || mode.equals("host");
    }
}
