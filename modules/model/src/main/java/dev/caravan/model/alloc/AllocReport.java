package dev.caravan.model.alloc;

import dev.caravan.model.Id;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.Shared;
import dev.caravan.model.service.ServiceInstance;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a node says about an allocation. Each report replaces the one before, so sending one twice does no harm.
 * Servers ignore a change of status once it has ended.
 *
 * @param services those to be listed now. The servers also drop them as soon as the allocation is not meant to run.
 */
@Shared
@RecordBuilder
public record AllocReport(
        ClientStatus status,
        String description,
        Map<String, TaskState> taskStates,
        @Nullable Health health,
        List<ServiceInstance> services,
        @Nullable NetworkStatus networkStatus,
        @Nullable RestartRequest restartRequest)
        implements AllocReportBuilder.With {
    public static final AllocReport PENDING =
            new AllocReport(ClientStatus.PENDING, "", Map.of(), null, List.of(), null);

    public AllocReport(
            ClientStatus status,
            String description,
            Map<String, TaskState> taskStates,
            @Nullable Health health,
            List<ServiceInstance> services,
            @Nullable NetworkStatus networkStatus) {
        this(status, description, taskStates, health, services, networkStatus, null);
    }

    /**
     * The node's verdict. For an allocation in a deployment it follows the group's update block, and there is none if
     * that says "manual". For any other of a service job it follows the migrate block, and paces drains.
     *
     * @param deploymentId the allocation's when it was judged; servers ignore a verdict for another
     */
    public record Health(@Nullable Id deploymentId, boolean healthy, Instant timestamp) {}

    /** The allocation's own address, where it has a network namespace. */
    public record NetworkStatus(
            String interfaceName,
            String address,
            @Json("AddressIPv6") String addressIpv6) {}
}
