package dev.caravan.node.service;

import dev.caravan.model.codec.OmitEmpty;

/**
 * The latest outcome of a check, as the API shows it.
 *
 * @param mode "healthiness", or "readiness" if deployments ignore it
 * @param status "pending", "success" or "failure"
 * @param timestamp in Unix seconds
 */
public record CheckResult(
        String id,
        String mode,
        String status,
        @OmitEmpty int statusCode,
        String output,
        long timestamp,
        String group,
        @OmitEmpty String task,
        String service,
        String check) {}
