package dev.caravan.model.job.connect;

import dev.caravan.model.codec.Json;
import dev.caravan.model.job.Port;
import dev.caravan.model.schema.Range;
import java.util.List;

/** Sends all of the group's traffic through the proxy. */
public record TransparentProxy(
        @Json("UID") String uid,
        @Range(max = Port.MAX) int outboundPort,
        List<String> excludeInboundPorts,
        List<Integer> excludeOutboundPorts,
        @Json("ExcludeOutboundCIDRs") List<String> excludeOutboundCidrs,
        @Json("ExcludeUIDs") List<String> excludeUids,
        boolean noDns) {}
