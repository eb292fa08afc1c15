package dev.caravan.agent.config;

import dev.caravan.integrations.consul.ConsulConfig;
import dev.caravan.integrations.http.Remote;
import dev.caravan.integrations.http.RemoteTls;
import dev.caravan.model.admission.ConsulIdentities;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * The {@code consul} block. As in Nomad, an agent passes over the keys that are for the role which it does not have.
 *
 * @param tags added to those of the agent's own services
 * @param checksAdvertised whether Consul checks the advertised addresses, and not those that the agent listens on
 */
public record ConsulSection(
        ConsulConfig config,
        boolean advertises,
        List<String> tags,
        boolean checksAdvertised,
        Listing server,
        Listing client) {
    /** What {@code -dev-consul} stands for. */
    static final String DEV_SETTINGS = """
            consul {
              service_identity { aud = ["consul.io"]  ttl = "1h" }
              task_identity    { aud = ["consul.io"]  ttl = "1h" }
            }
            """;

    /**
     * How one role of an agent appears in Consul.
     *
     * @param checkNames by the tag of the service that each is for
     * @param joins whether it looks for servers there
     */
    public record Listing(
            String service,
            Map<String, String> checkNames,
            int failuresBeforeWarning,
            int failuresBeforeCritical,
            boolean joins) {}

    /** @param variables the agent's environment, which fills in what the configuration leaves out */
    static ConsulSection read(Settings root, Map<String, String> variables) {
        Settings consul = root.block("consul");
        consul.accept("name");
        // Read here too, so that a client does not call them idle.
        identities(consul);
        var serverChecks = new TreeMap<>(Map.of(
                "http", consul.text("server_http_check_name", "Nomad Server HTTP Check"),
                "rpc", consul.text("server_rpc_check_name", "Nomad Server RPC Check"),
                "serf", consul.text("server_serf_check_name", "Nomad Server Serf Check")));
        return new ConsulSection(
                connection(consul, root.block("client").block("template"), variables),
                consul.flag("auto_advertise", true),
                consul.list("tags"),
                consul.flag("checks_use_advertise", false),
                listing(consul, "server", "nomad", serverChecks),
                listing(
                        consul,
                        "client",
                        "nomad-client",
                        Map.of("http", consul.text("client_http_check_name", "Nomad Client HTTP Check"))));
    }

    static ConsulIdentities identities(Settings consul) {
        return new ConsulIdentities(
                IdentitySection.identity(consul.block("service_identity")),
                IdentitySection.identity(consul.block("task_identity")));
    }

    /** Under the names that Nomad's API gives the settings. It holds no secret. */
    Map<String, Object> describe() {
        var all = new TreeMap<String, Object>();
        RemoteTls tls = config.remote().tls();
        all.put("Name", "default");
        all.put("Addr", config.remote().toString().replaceFirst("^https?://", ""));
        all.put("GRPCAddr", config.grpcAddress());
        all.put("GRPCCAFile", config.grpcAuthorityFile());
        all.put("Token", config.token().isEmpty() ? "" : "<redacted>");
        all.put("Auth", config.basicAuth().isEmpty() ? "" : "<redacted>");
        all.put("Namespace", config.namespace());
        all.put("Timeout", config.timeout());
        all.put("EnableSSL", config.remote().isSecure());
        all.put("VerifySSL", tls.verify());
        all.put("ShareSSL", config.sharesTls());
        all.put("CAFile", tls.authorityFile());
        all.put("CertFile", tls.certificateFile());
        all.put("KeyFile", tls.keyFile());
        all.put("AutoAdvertise", advertises);
        all.put("ChecksUseAdvertise", checksAdvertised);
        all.put("Tags", tags);
        all.put("ServiceIdentityAuthMethod", config.serviceAuthMethod());
        all.put("TaskIdentityAuthMethod", config.taskAuthMethod());
        Map.of("Server", server, "Client", client).forEach((role, listing) -> {
            all.put(role + "ServiceName", listing.service);
            all.put(role + "AutoJoin", listing.joins);
            all.put(role + "FailuresBeforeWarning", listing.failuresBeforeWarning);
            all.put(role + "FailuresBeforeCritical", listing.failuresBeforeCritical);
            listing.checkNames.forEach((tag, name) ->
                    all.put(role + (tag.equals("serf") ? "Serf" : tag.toUpperCase(Locale.ROOT)) + "CheckName", name));
        });
        return all;
    }

    private static Listing listing(Settings consul, String role, String service, Map<String, String> checkNames) {
        return new Listing(
                consul.text(role + "_service_name", service),
                checkNames,
                consul.number(role + "_failures_before_warning", 0),
                consul.number(role + "_failures_before_critical", 0),
                consul.flag(role + "_auto_join", true));
    }

    private static ConsulConfig connection(Settings consul, Settings template, Map<String, String> variables) {
        boolean enabled = consul.flag("enabled", isOn(variables, "CARAVAN_CONSUL_ENABLED", true));
        Map<String, String> fallbacks = enabled ? variables : Map.of();
        BinaryOperator<String> text = (key, variable) -> consul.text(key, fallbacks.getOrDefault(variable, ""));
        var tls = new RemoteTls(
                text.apply("ca_file", "CONSUL_CACERT"),
                fallbacks.getOrDefault("CONSUL_CAPATH", ""),
                text.apply("cert_file", "CONSUL_CLIENT_CERT"),
                text.apply("key_file", "CONSUL_CLIENT_KEY"),
                fallbacks.getOrDefault("CONSUL_TLS_SERVER_NAME", ""),
                consul.flag("verify_ssl", isOn(fallbacks, "CONSUL_HTTP_SSL_VERIFY", true)));
        if (tls.certificateFile().isEmpty() != tls.keyFile().isEmpty())
            consul.reject("cert_file", "and key_file go together");
        boolean secure = consul.flag("ssl", isOn(fallbacks, "CONSUL_HTTP_SSL", false));
        String address = text.apply("address", "CONSUL_HTTP_ADDR");
        String grpc = text.apply("grpc_address", "CONSUL_GRPC_ADDR");
        ConsulConfig.Querying querying = ConsulConfig.Querying.DEFAULT;
        return new ConsulConfig(
                enabled,
                !address.isEmpty(),
                remote(consul, "address", address.isEmpty() ? ConsulConfig.DEFAULT_ADDRESS : address, secure, tls),
                text.apply("auth", "CONSUL_HTTP_AUTH"),
                token(consul, fallbacks),
                text.apply("namespace", "CONSUL_NAMESPACE"),
                consul.duration("timeout", ConsulConfig.OFF.timeout()),
                grpc.isEmpty() ? "" : spelledAs(grpc, remote(consul, "grpc_address", grpc, false, tls)),
                text.apply("grpc_ca_file", "CONSUL_GRPC_CACERT"),
                consul.flag("share_ssl", true),
                consul.text("service_auth_method", ConsulConfig.DEFAULT_AUTH_METHOD),
                consul.text("task_auth_method", ConsulConfig.DEFAULT_AUTH_METHOD),
                new ConsulConfig.Querying(
                        ClientSection.retry(template.block("consul_retry"), querying.retry()),
                        template.duration("max_stale").orElse(querying.maxStale()),
                        template.duration("block_query_wait", querying.blockFor())));
    }

    /** An address with no scheme stays so, which leaves TLS to the other settings. */
    private static String spelledAs(String written, Remote remote) {
        return written.contains("://") ? remote.toString() : remote.base().getAuthority();
    }

    private static Remote remote(Settings consul, String key, String address, boolean secure, RemoteTls tls) {
        try {
            return Remote.parse(Addresses.expand(address), secure, tls);
        } catch (IllegalArgumentException e) {
            consul.reject(key, (consul.has(key) ? "" : "(from the environment) ") + "is not valid: " + e.getMessage());
            return ConsulConfig.OFF.remote();
        }
    }

    private static String token(Settings consul, Map<String, String> variables) {
        String file = variables.getOrDefault("CONSUL_HTTP_TOKEN_FILE", "");
        String token = consul.text("token", "");
        if (!token.isEmpty()) return token;
        if (file.isEmpty())
            return variables
                    .getOrDefault("CONSUL_HTTP_TOKEN", variables.getOrDefault("CONSUL_TOKEN", ""))
                    .strip();
        try {
            return Files.readString(Path.of(file)).replace("\uFEFF", "").strip();
        } catch (IOException _) {
            consul.reject("token", "cannot be read from \"" + file + "\", which CONSUL_HTTP_TOKEN_FILE names");
            return "";
        }
    }

    private static boolean isOn(Map<String, String> variables, String name, boolean fallback) {
        String value = variables.getOrDefault(name, "");
        return value.isEmpty() ? fallback : value.matches("(?i)1|t|true");
    }
}
