package dev.caravan.model.job;

/** The file, under the task's {@code local} folder, that receives a dispatched job's payload. */
public record DispatchPayload(String file) {}
