package dev.caravan.model.service;

import java.util.List;

/** A service's name, and every tag that any of its instances has. */
public record ServiceStub(String serviceName, List<String> tags) {}
