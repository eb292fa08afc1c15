package dev.caravan.drivers;

import java.util.Map;

/**
 * An address that a driver gave to a task, for services whose {@code address_mode} is {@code driver}.
 *
 * @param ports the task's ports at that address, by label
 * @param advertised whether {@code address_mode = "auto"} chooses it too
 */
public record TaskAddress(String address, Map<String, Integer> ports, boolean advertised) {}
