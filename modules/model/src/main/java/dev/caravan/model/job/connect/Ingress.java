package dev.caravan.model.job.connect;

import dev.caravan.model.codec.Json;
import dev.caravan.model.job.Port;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Identifies;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.Required;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A gateway from outside into the mesh. */
public record Ingress(@Nullable Tls tls, @Required List<Listener> listeners) {
    /** A port of the gateway, and the services behind it. */
    public record Listener(
            @Identifies @Range(min = 1, max = Port.MAX) int port,
            @Default("tcp") String protocol,
            @Hcl("service") @Required List<IngressService> services) {}

    /** A service that the listener forwards to. */
    public record IngressService(
            @Required @Identifies String name,
            List<String> hosts,
            @Nullable Tls tls,
            @Nullable HeaderChanges requestHeaders,
            @Nullable HeaderChanges responseHeaders,
            @Range @Nullable Long maxConnections,
            @Range @Nullable Long maxPendingRequests,
            @Range @Nullable Long maxConcurrentRequests) {}

    /** Changes to HTTP headers. */
    public record HeaderChanges(Map<String, String> add, Map<String, String> set, List<String> remove) {}

    /** How the gateway serves TLS. */
    public record Tls(
            boolean enabled,
            String tlsMinVersion,
            String tlsMaxVersion,
            List<String> cipherSuites,
            @Json("SDS") @Nullable Sds sds) {}

    /** The secret discovery service that holds the certificate. */
    public record Sds(String clusterName, String certResource) {}
}
