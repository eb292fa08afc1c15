package dev.caravan.integrations.consul;

import dev.caravan.integrations.http.Call;
import dev.caravan.model.codec.Fields;
import dev.caravan.model.job.Consul;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.job.connect.Gateway;
import dev.caravan.model.job.connect.Ingress;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The configuration entries that tell Consul what a job's ingress and terminating gateways lead to. */
public final class GatewayEntries {
    private GatewayEntries() {}

    /** They are never deleted, since an entry is shared by every cluster that runs a gateway of that name. */
    public static void write(Job job, ConsulClient consul) throws IOException, InterruptedException {
        for (TaskGroup group : job.taskGroups()) {
            Consul choice = group.consul();
            for (Service service : group.services()) {
                Gateway gateway =
                        service.connect() == null ? null : service.connect().gateway();
                Fields entry = gateway == null ? null : of(gateway);
                if (entry == null) continue;
                Call call = Call.put("/v1/config")
                        .query("partition", choice == null ? "" : choice.partition())
                        .json(entry.put("Name", service.name()).toMap());
                try {
                    // A server with no node has not asked yet whether Consul has namespaces.
                    if (!consul.namespaceFor(service.namespace()).isEmpty()) consul.facts();
                    consul.call(call, new Caller("", service.namespace()));
                } catch (IOException e) {
                    throw new IOException(
                            "cannot write the Consul configuration entry of gateway \"%s\": %s"
                                    .formatted(service.name(), e.getMessage()),
                            e);
                }
            }
        }
    }

    private static @Nullable Fields of(Gateway gateway) {
        Ingress ingress = gateway.ingress();
        Gateway.Terminating terminating = gateway.terminating();
        if (ingress != null)
            return new Fields()
                    .put("Kind", "ingress-gateway")
                    .put("TLS", tls(ingress.tls()))
                    .put(
                            "Listeners",
                            ingress.listeners().stream()
                                    .map(GatewayEntries::listener)
                                    .toList());
        if (terminating == null) return null;
        return new Fields()
                .put("Kind", "terminating-gateway")
                .put(
                        "Services",
                        terminating.services().stream()
                                .map(GatewayEntries::linked)
                                .toList());
    }

    private static Map<String, Object> listener(Ingress.Listener listener) {
        return new Fields()
                .put("Port", listener.port())
                .put("Protocol", listener.protocol())
                .put(
                        "Services",
                        listener.services().stream().map(GatewayEntries::behind).toList())
                .toMap();
    }

    private static Map<String, Object> behind(Ingress.IngressService service) {
        return new Fields()
                .put("Name", service.name())
                .put("Hosts", service.hosts())
                .put("TLS", tls(service.tls()))
                .put("RequestHeaders", headers(service.requestHeaders()))
                .put("ResponseHeaders", headers(service.responseHeaders()))
                .put("MaxConnections", service.maxConnections())
                .put("MaxPendingRequests", service.maxPendingRequests())
                .put("MaxConcurrentRequests", service.maxConcurrentRequests())
                .toMap();
    }

    private static Map<String, Object> linked(Gateway.LinkedService service) {
        return new Fields()
                .put("Name", service.name())
                .put("CAFile", service.caFile())
                .put("CertFile", service.certFile())
                .put("KeyFile", service.keyFile())
                .put("SNI", service.sni())
                .toMap();
    }

    private static Fields tls(Ingress.@Nullable Tls tls) {
        var fields = new Fields();
        if (tls == null) return fields;
        Ingress.Sds sds = tls.sds();
        if (sds != null)
            fields.put(
                    "SDS", new Fields().put("ClusterName", sds.clusterName()).put("CertResource", sds.certResource()));
        return fields.put("Enabled", tls.enabled())
                .put("TLSMinVersion", tls.tlsMinVersion())
                .put("TLSMaxVersion", tls.tlsMaxVersion())
                .put("CipherSuites", tls.cipherSuites());
    }

    private static Fields headers(Ingress.@Nullable HeaderChanges changes) {
        return changes == null
                ? new Fields()
                : new Fields()
                        .put("Add", changes.add())
                        .put("Set", changes.set())
                        .put("Remove", changes.remove());
    }
}
