package dev.caravan.model.job.connect;

import dev.caravan.model.codec.Json;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.OneOf;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.Map;

/** How the gateway's Envoy is set up. */
@RecordBuilder
public record GatewayProxy(
        @Default("5s") Duration connectTimeout,
        boolean envoyGatewayBindTaggedAddresses,
        @Hcl("envoy_gateway_bind_addresses") Map<String, BindAddress> envoyGatewayBindAddresses,
        boolean envoyGatewayNoDefaultBind,
        @OneOf(DnsDiscovery.class) String envoyDnsDiscoveryType,
        Map<String, Object> config)
        implements GatewayProxyBuilder.With {

    /** A further address on which the gateway listens. */
    public record BindAddress(@Label String name, String address, int port) {}

    /** How Envoy resolves host names. */
    public enum DnsDiscovery {
        @Json("STRICT_DNS")
        STRICT,
        @Json("LOGICAL_DNS")
        LOGICAL
    }
}
