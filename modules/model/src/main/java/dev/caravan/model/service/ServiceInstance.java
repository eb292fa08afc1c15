package dev.caravan.model.service;

import java.util.List;

/**
 * A service as its node reports it, with everything interpolated.
 *
 * @param id unique within the allocation, and of the form {@code _nomad-task-ALLOC-group-GROUP-NAME-PORT} or {@code
 *     _nomad-task-ALLOC-TASK-NAME-PORT}
 */
public record ServiceInstance(String id, String serviceName, List<String> tags, String address, int port) {}
