package dev.caravan.model.service;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A service as its node reports it, with everything interpolated.
 *
 * @param id unique within the allocation, and of the form {@code _nomad-task-ALLOC-group-GROUP-NAME-PORT} or {@code
 *     _nomad-task-ALLOC-TASK-NAME-PORT}
 * @param checkStatus null if it has no checks
 */
public record ServiceInstance(
        String id,
        String serviceName,
        List<String> tags,
        String address,
        int port,
        @Nullable CheckStatus checkStatus) {
    public ServiceInstance(String id, String serviceName, List<String> tags, String address, int port) {
        this(id, serviceName, tags, address, port, null);
    }

    public ServiceInstance withCheckStatus(@Nullable CheckStatus status) {
        return new ServiceInstance(id, serviceName, tags, address, port, status);
    }
}
