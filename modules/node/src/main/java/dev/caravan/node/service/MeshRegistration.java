package dev.caravan.node.service;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.integrations.consul.Registration;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.Fields;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.connect.Connect;
import dev.caravan.model.job.connect.Expose;
import dev.caravan.model.job.connect.Gateway;
import dev.caravan.model.job.connect.GatewayProxy;
import dev.caravan.model.job.connect.Proxy;
import dev.caravan.model.job.connect.SidecarService;
import dev.caravan.model.job.connect.TransparentProxy;
import dev.caravan.model.job.connect.Upstream;
import dev.caravan.model.schema.Defaults;
import dev.caravan.node.environment.Environment;
import dev.caravan.text.HostPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a service's {@code connect} block adds to its registration. */
record MeshRegistration(String id, Service service, Allocation allocation, Environment environment) {
    void addTo(Fields body) {
        Connect connect = service.connect();
        if (connect == null) return;
        SidecarService sidecar = connect.sidecarService();
        Gateway gateway = connect.gateway();
        if (sidecar != null) body.put("Connect", new Fields().put("SidecarService", sidecar(sidecar)));
        else if (gateway != null)
            body.put("Kind", kind(gateway)).put("Proxy", new Fields().put("Config", config(gateway)));
        else body.put("Connect", new Fields().put("Native", true));
    }

    /** Null if there is none. */
    @Nullable
    String listeningCheck() {
        SidecarService sidecar =
                service.connect() == null ? null : service.connect().sidecarService();
        return sidecar == null || sidecar.disableDefaultTcpCheck() ? null : Registration.checkId(id, "listening");
    }

    private Fields sidecar(SidecarService sidecar) {
        String label = service.sidecarPortLabel();
        Optional<AllocatedPort> port = port(label);
        var outside = new HostPort(
                port.map(AllocatedPort::hostIp).orElse(""),
                port.map(AllocatedPort::value).orElseGet(() -> inside(label)));
        var checks = new ArrayList<Map<String, Object>>();
        checks.add(new Fields()
                .put("CheckID", Registration.checkId(id, "alias"))
                .put("Name", "Connect Sidecar Aliasing " + id)
                .put("AliasService", id)
                .toMap());
        if (listeningCheck() != null)
            checks.add(new Fields()
                    .put("CheckID", listeningCheck())
                    .put("Name", "Connect Sidecar Listening")
                    .put("TCP", outside.toString())
                    .put("Interval", "10s")
                    .toMap());
        Map<String, String> meta = ConsulService.fill(sidecar.meta(), environment);
        if (!meta.isEmpty()) meta.put("external-source", "nomad");
        return new Fields()
                .put("Address", outside.host())
                .put("Port", outside.port())
                .put("Tags", environment.fill(sidecar.tags()))
                .put("Meta", meta)
                .put("Checks", checks)
                .put("Proxy", proxy(requireNonNullElse(sidecar.proxy(), Defaults.empty(Proxy.class)), inside(label)));
    }

    private Fields proxy(Proxy proxy, int bindPort) {
        Map<String, Object> config = environment.fillTree(proxy.config());
        config.putIfAbsent(
                "bind_address", service.addressModeKind() == Service.AddressMode.ALLOC_IPV6 ? "::" : "0.0.0.0");
        config.putIfAbsent("bind_port", bindPort);
        config.put("envoy_stats_tags", statsTags(config.get("envoy_stats_tags")));
        Expose expose = proxy.expose();
        Fields fields = new Fields()
                .put("LocalServiceAddress", environment.fill(proxy.localServiceAddress()))
                // Consul would take the advertised port, on which nothing listens inside the network.
                .put(
                        "LocalServicePort",
                        proxy.localServicePort() > 0
                                ? proxy.localServicePort()
                                : inside(environment.fill(service.portLabel())))
                .put("Config", config)
                .put("Upstreams", proxy.upstreams().stream().map(this::upstream).toList());
        if (expose != null)
            fields.put(
                    "Expose",
                    new Fields()
                            .put(
                                    "Paths",
                                    expose.paths().stream().map(this::exposed).toList()));
        TransparentProxy transparent = proxy.transparentProxy();
        if (transparent != null)
            fields.put("Mode", "transparent")
                    .put("TransparentProxy", new Fields().put("OutboundListenerPort", transparent.outboundPort()));
        return fields;
    }

    /** The job's own, and those that say whose Envoy it is. */
    private List<String> statsTags(@Nullable Object own) {
        var tags = new ArrayList<>(new Document(own).texts());
        new TreeMap<>(Map.of(
                        "nomad.alloc_id=", allocation.id().toString(),
                        "nomad.group=", allocation.taskGroup(),
                        "nomad.job=", allocation.job().name(),
                        "nomad.namespace=", allocation.job().namespace()))
                .forEach((prefix, value) -> {
                    if (tags.stream().noneMatch(tag -> tag.startsWith(prefix))) tags.add(prefix + value);
                });
        return tags;
    }

    private Map<String, Object> upstream(Upstream upstream) {
        Upstream.MeshGateway gateway = upstream.meshGateway();
        return new Fields()
                .put("DestinationName", environment.fill(upstream.destinationName()))
                .put("DestinationNamespace", environment.fill(upstream.destinationNamespace()))
                .put("DestinationPartition", environment.fill(upstream.destinationPartition()))
                .put("DestinationPeer", environment.fill(upstream.destinationPeer()))
                .put("DestinationType", upstream.destinationType())
                .put("Datacenter", environment.fill(upstream.datacenter()))
                .put("LocalBindAddress", environment.fill(upstream.localBindAddress()))
                .put("LocalBindPort", upstream.localBindPort())
                .put("LocalBindSocketPath", environment.fill(upstream.localBindSocketPath()))
                .put("LocalBindSocketMode", upstream.localBindSocketMode())
                .put("MeshGateway", new Fields().put("Mode", gateway == null ? "" : gateway.mode()))
                .put("Config", environment.fillTree(upstream.config()))
                .toMap();
    }

    private Map<String, Object> exposed(Expose.ExposedPath path) {
        return new Fields()
                .put("Path", environment.fill(path.path()))
                .put("Protocol", path.protocol())
                .put("LocalPathPort", path.localPathPort())
                .put("ListenerPort", inside(environment.fill(path.listenerPort())))
                .toMap();
    }

    private static String kind(Gateway gateway) {
        if (gateway.ingress() != null) return "ingress-gateway";
        return gateway.terminating() != null ? "terminating-gateway" : "mesh-gateway";
    }

    private Map<String, Object> config(Gateway gateway) {
        GatewayProxy proxy = gateway.proxy();
        if (proxy == null) return Map.of();
        var addresses = new TreeMap<String, Object>();
        proxy.envoyGatewayBindAddresses().forEach((name, bind) -> {
            // Admission leaves the port open where it is a dynamic one.
            String label = name.equals("lan") && gateway.mesh() != null
                    ? "connect-mesh-" + service.name() + "-lan"
                    : service.portLabel();
            addresses.put(
                    name,
                    new Fields()
                            .put("Address", environment.fill(bind.address()))
                            .put("Port", bind.port() < 0 ? inside(label) : bind.port())
                            .toMap());
        });
        var config = new TreeMap<>(new Fields()
                .put("connect_timeout_ms", proxy.connectTimeout().toMillis())
                .put("envoy_gateway_bind_addresses", addresses)
                .put("envoy_gateway_bind_tagged_addresses", proxy.envoyGatewayBindTaggedAddresses())
                .put("envoy_gateway_no_default_bind", proxy.envoyGatewayNoDefaultBind())
                .put("envoy_dns_discovery_type", proxy.envoyDnsDiscoveryType())
                .toMap());
        config.putAll(environment.fillTree(proxy.config()));
        return config;
    }

    private Optional<AllocatedPort> port(String label) {
        return allocation.resources().ports().stream()
                .filter(port -> port.label().equals(label))
                .findFirst();
    }

    private int inside(String label) {
        return allocation.resources().portInside(label);
    }
}
