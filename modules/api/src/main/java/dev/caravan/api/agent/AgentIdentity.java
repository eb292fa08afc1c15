package dev.caravan.api.agent;

import java.util.Map;
import java.util.function.Supplier;

/**
 * What an agent says about itself.
 *
 * @param config as {@code /v1/agent/self} shows it, which a reload may change
 */
public record AgentIdentity(String name, String region, String datacenter, Supplier<Map<String, Object>> config) {}
