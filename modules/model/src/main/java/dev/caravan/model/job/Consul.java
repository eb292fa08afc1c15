package dev.caravan.model.job;

import dev.caravan.model.schema.Default;

/** Which Consul a group's or a task's services and templates use. */
public record Consul(@Default("default") String cluster, String namespace, String partition) {}
