package dev.caravan.api.agent;

import java.util.Map;

/**
 * What an agent says about itself.
 *
 * @param config as {@code /v1/agent/self} shows it
 */
public record AgentIdentity(String name, String region, String datacenter, Map<String, Object> config) {}
