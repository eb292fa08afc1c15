package dev.caravan.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.command.Command;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.JsonCodec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** {@code setup consul}. What it makes has the names that Nomad gives it, so either can take over from the other. */
public final class SetupConsul extends Command {
    private static final String METHOD = "nomad-workloads";
    private static final String POLICY = "policy-nomad-tasks";
    private static final String ROLE = "nomad-default-tasks";
    private static final String DEFAULT_JWKS_URL = "http://localhost:4646/.well-known/jwks.json";

    private static final String RULES = """
            node_prefix "" {
              policy = "read"
            }

            service_prefix "" {
              policy = "read"
            }

            key_prefix "" {
              policy = "read"
            }
            """;

    private static final String AGENT_CONFIG = """

            Consul now accepts workload identities. Give every agent a token of its own in
            CONSUL_HTTP_TOKEN, and the servers this block:

            consul {
              service_identity {
                aud = ["consul.io"]
                ttl = "1h"
              }

              task_identity {
                aud = ["consul.io"]
                ttl = "1h"
              }
            }""";

    /**
     * One of Consul's ACL objects.
     *
     * @param path where it is made; {@code listPath} is where its kind is listed
     * @param keys the fields of the body by which it is known in that list
     */
    private record Item(String what, String path, String listPath, Map<String, Object> body, List<String> keys) {
        /** What it is deleted by, if it exists. */
        Optional<String> find(ConsulAdmin consul) {
            return consul.get(listPath).items().stream()
                    .filter(listed ->
                            keys.stream().allMatch(key -> listed.at(key).text().equals(body.get(key))))
                    .map(listed -> listed.at(listed.at("ID").text().isEmpty() ? "Name" : "ID")
                            .text())
                    .findFirst();
        }
    }

    private final Option<String> jwksUrl = options.text(
            "jwks-url", "url", "Where Consul gets the keys that sign identities; " + DEFAULT_JWKS_URL + " by default.");
    private final Option<String> jwksAuthority =
            options.text("jwks-ca-file", "file", "The authority, in PEM, that vouches for that URL.");
    private final Option<Boolean> destroy = options.flag("destroy", "Remove what this command makes.");
    private final Option<Boolean> yes = options.flag("y", "Ask no questions.");

    public SetupConsul(Terminal terminal) {
        super(terminal, "", """
                Makes Consul trust this cluster's workload identities: an auth method, rules that give each
                service its own name, and a role that lets the tasks of namespace "default" read keys,
                services and nodes. What exists already is left as it is.

                It finds Consul by CONSUL_HTTP_ADDR, CONSUL_HTTP_TOKEN and the other variables of Consul's
                own CLI. The token needs acl = "write".""");
    }

    @Override
    protected int execute(List<String> arguments) {
        var steps = new Steps(terminal, yes.get());
        var consul = new ConsulAdmin(terminal);
        terminal.println("Using Consul at " + consul.address());
        if (destroy.get()) {
            var found = new LinkedHashMap<String, String>();
            for (Item item : items().reversed())
                item.find(consul).ifPresent(id -> found.put(item.path + "/" + id, item.what));
            return steps.deleteAll(found, consul::delete);
        }
        for (Item item : items())
            steps.make(
                    item.what,
                    item.find(consul).isPresent(),
                    JsonCodec.writePretty(item.body),
                    () -> consul.put(item.path, item.body));
        terminal.println(AGENT_CONFIG);
        return 0;
    }

    private List<Item> items() {
        List<String> byName = List.of("Name");
        return List.of(
                new Item("auth method \"" + METHOD + "\"", "acl/auth-method", "acl/auth-methods", method(), byName),
                rule("services", "\"nomad_service\" in value", "service", "${value.nomad_service}"),
                rule("tasks", "\"nomad_service\" not in value", "role", "nomad-${value.nomad_namespace}-tasks"),
                new Item(
                        "policy \"" + POLICY + "\"",
                        "acl/policy",
                        "acl/policies",
                        new TreeMap<>(Map.of("Name", POLICY, "Rules", RULES)),
                        byName),
                new Item(
                        "role \"" + ROLE + "\"",
                        "acl/role",
                        "acl/roles",
                        new TreeMap<>(Map.of("Name", ROLE, "Policies", List.of(Map.of("Name", POLICY)))),
                        byName));
    }

    private static Item rule(String whom, String selector, String type, String name) {
        return new Item(
                "binding rule for " + whom,
                "acl/binding-rule",
                "acl/binding-rules",
                new TreeMap<>(Map.of("AuthMethod", METHOD, "Selector", selector, "BindType", type, "BindName", name)),
                List.of("AuthMethod", "BindType", "BindName"));
    }

    private Map<String, Object> method() {
        var claims = new TreeMap<String, String>();
        List.of("consul_namespace", "nomad_job_id", "nomad_namespace", "nomad_service", "nomad_task")
                .forEach(claim -> claims.put(claim, claim));
        var config = new TreeMap<String, Object>(Map.of(
                "JWKSURL",
                jwksUrl.orElse(DEFAULT_JWKS_URL),
                "JWTSupportedAlgs",
                List.of("RS256"),
                "BoundAudiences",
                List.of("consul.io"),
                "ClaimMappings",
                claims));
        if (jwksAuthority.isGiven()) config.put("JWKSCACert", new String(terminal.read(jwksAuthority.get()), UTF_8));
        return new TreeMap<>(Map.of(
                "Name", METHOD, "DisplayName", METHOD, "Type", "jwt", "TokenLocality", "local", "Config", config));
    }
}
