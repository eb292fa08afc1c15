package dev.caravan.model.quota;

import java.util.Map;

/** @param used by the hash of the limit that applies in the region that answers, in Base64 */
public record QuotaUsage(String name, Map<String, QuotaLimit> used, long createIndex, long modifyIndex) {}
