package dev.caravan.node.consul;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.drivers.HostCommand;
import dev.caravan.integrations.consul.Caller;
import dev.caravan.integrations.consul.ConsulConfig;
import dev.caravan.integrations.consul.Registration;
import dev.caravan.integrations.http.RemoteTls;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Has the {@code consul} program write the file that an Envoy task starts from. Only that program knows what suits its
 * own version.
 *
 * @param role "proxy", "ingress", "terminating" or "mesh"
 * @param index the task's place in its group, which keeps several Envoys' ports apart
 */
record EnvoyBootstrap(NodeConsul consul, String role, int index, boolean ownNetwork) {
    private static final int FIRST_ADMIN_PORT = 19_000;
    private static final int FIRST_READY_PORT = 19_100;
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    /** In a network of its own, not on the address where the proxy's upstreams listen. */
    String adminAddress() {
        return (ownNetwork ? "127.0.0.2:" : "127.0.0.1:") + (FIRST_ADMIN_PORT + index);
    }

    String readyAddress() {
        return "127.0.0.1:" + (FIRST_READY_PORT + index);
    }

    /** The ID that Envoy has in Consul. */
    String proxyId(String serviceId) {
        return role.equals("proxy") ? serviceId + Registration.SIDECAR : serviceId;
    }

    /**
     * @param caller its token ends up in the file, so the agent's own never stands in for it
     * @param variables those that the file may refer to, as in its statistics' tags
     */
    byte[] generate(String serviceId, Caller caller, Map<String, String> variables)
            throws IOException, InterruptedException {
        var command = new ProcessBuilder(arguments(serviceId));
        Map<String, String> environment = command.environment();
        environment.keySet().removeIf(name -> name.startsWith("CONSUL_"));
        environment.putAll(variables);
        ConsulConfig config = consul.client().config();
        RemoteTls tls = config.remote().tls();
        Map.of(
                        "CONSUL_HTTP_TOKEN",
                        caller.token(),
                        "CONSUL_NAMESPACE",
                        consul.client().namespaceFor(caller.namespace()),
                        "CONSUL_HTTP_AUTH",
                        config.basicAuth(),
                        "CONSUL_HTTP_SSL",
                        String.valueOf(config.remote().isSecure()),
                        "CONSUL_HTTP_SSL_VERIFY",
                        String.valueOf(tls.verify()),
                        "CONSUL_CACERT",
                        tls.authorityFile(),
                        "CONSUL_GRPC_CACERT",
                        config.grpcAuthorityFile(),
                        "CONSUL_CLIENT_CERT",
                        tls.certificateFile(),
                        "CONSUL_CLIENT_KEY",
                        tls.keyFile(),
                        "CONSUL_TLS_SERVER_NAME",
                        tls.serverName())
                .forEach((name, value) -> {
                    if (!value.isEmpty()) environment.put(name, value);
                });
        HostCommand result;
        try {
            result = HostCommand.run(command, "", TIMEOUT);
        } catch (IOException e) {
            throw new IOException("Connect needs the consul program on the agent's PATH: " + e.getMessage(), e);
        }
        if (result.exitCode() == 0) return result.stdout().getBytes(UTF_8);
        throw new IOException("consul connect envoy failed: "
                + (result.stderr() + result.stdout())
                        .strip()
                        .lines()
                        .findFirst()
                        .orElse(""));
    }

    private List<String> arguments(String serviceId) {
        // The path is relative, so that it holds both in a task's folder and in a container.
        String grpc = ownNetwork ? "unix://alloc/" + ConsulSockets.GRPC : ConsulSockets.grpcAddress(consul);
        var arguments = new ArrayList<>(List.of(
                "consul",
                "connect",
                "envoy",
                "-bootstrap",
                "-grpc-addr",
                grpc,
                "-http-addr",
                consul.client().config().remote().toString(),
                "-admin-bind",
                adminAddress(),
                "-address",
                readyAddress(),
                "-proxy-id",
                proxyId(serviceId)));
        boolean knowsOnlyMesh =
                consul.facts().attributes().getOrDefault("consul.version", "").matches("1\\.[67]\\..*");
        if (role.equals("mesh") && knowsOnlyMesh) arguments.add("-mesh-gateway");
        else if (!role.equals("proxy")) arguments.addAll(List.of("-gateway", role));
        return arguments;
    }
}
