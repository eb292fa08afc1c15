package dev.caravan.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.cli.client.Response;
import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.DataFormat;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.Verbose;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.view.JobStub;
import dev.caravan.model.view.VaultReadiness;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** {@code setup vault}. What it makes has the names that Nomad gives it, so either can take over from the other. */
final class SetupVault extends ApiCommand {
    private static final String METHOD = "jwt-nomad";
    private static final String NAME = "nomad-workloads";
    private static final String MOUNT = "sys/auth/" + METHOD;
    private static final String CONFIG = "auth/" + METHOD + "/config";
    private static final String ROLE = "auth/" + METHOD + "/role/" + NAME;
    private static final String POLICY = "sys/policies/acl/" + NAME;
    private static final String DEFAULT_JWKS_URL = "http://localhost:4646/.well-known/jwks.json";

    private static final String RULES = """
            path "secret/data/NAMESPACE/JOB" {
              capabilities = ["read"]
            }

            path "secret/data/NAMESPACE/JOB/*" {
              capabilities = ["read"]
            }

            path "secret/metadata/NAMESPACE/*" {
              capabilities = ["list"]
            }

            path "secret/metadata/*" {
              capabilities = ["list"]
            }
            """;

    private final Option<String> jwksUrl = options.text(
            "jwks-url", "url", "Where Vault gets the keys that sign identities; " + DEFAULT_JWKS_URL + " by default.");
    private final Option<String> jwksAuthority =
            options.text("jwks-ca-file", "file", "The authority, in PEM, that vouches for that URL.");
    private final Option<Boolean> destroy = options.flag("destroy", "Remove what this command makes.");
    private final Option<Boolean> yes = options.flag("y", "Ask no questions.");
    private final Option<Boolean> check =
            options.flag("check", "Change nothing, and list the jobs that have no identity to log in to Vault with.");
    private final DataFormat format = new DataFormat(options, terminal);
    private final Verbose verbose = Verbose.declare(options);

    SetupVault(Terminal terminal) {
        super(terminal, "", """
                Makes Vault trust this cluster's workload identities: an auth method, a role, and a policy
                that lets each job read secret/NAMESPACE/JOB. What exists already is left as it is.

                It finds Vault by VAULT_ADDR, VAULT_TOKEN and the other variables of Vault's own CLI.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        check.excludes(destroy);
        if (check.get()) return check();
        if (format.isChosen() || verbose.isOn()) throw new CommandException("-json, -t and -verbose need -check");
        var steps = new Steps(terminal, yes.get());
        var vault = new VaultAdmin(terminal);
        terminal.println("Using Vault at " + vault.address());
        return destroy.get() ? destroy(vault, steps) : create(vault, steps);
    }

    private int create(VaultAdmin vault, Steps steps) {
        Map<String, Object> config = methodConfig();
        boolean configured = accessor(vault).isPresent() && vault.read(CONFIG).isPresent();
        steps.make("JWT auth method \"" + METHOD + "\"", configured, JsonCodec.writePretty(config), () -> {
            if (accessor(vault).isEmpty()) vault.write(MOUNT, Map.of("type", "jwt"));
            vault.write(CONFIG, config);
        });
        String claims = "{{identity.entity.aliases." + accessor(vault).orElseThrow() + ".metadata.";
        String rules =
                RULES.replace("NAMESPACE", claims + "nomad_namespace}}").replace("JOB", claims + "nomad_job_id}}");
        steps.make(
                "policy \"" + NAME + "\"",
                vault.read(POLICY).isPresent(),
                rules,
                () -> vault.write(POLICY, Map.of("policy", rules)));
        steps.make(
                "role \"" + NAME + "\"",
                vault.read(ROLE).isPresent(),
                JsonCodec.writePretty(role()),
                () -> vault.write(ROLE, role()));
        terminal.println("""

            Vault now accepts workload identities. Give every agent this block:

            vault {
              enabled               = true
              address               = "%s"
              jwt_auth_backend_path = "%s"

              default_identity {
                aud = ["vault.io"]
                ttl = "1h"
              }
            }""".formatted(vault.address(), METHOD));
        return 0;
    }

    private int destroy(VaultAdmin vault, Steps steps) {
        boolean hasMethod = accessor(vault).isPresent();
        var found = new LinkedHashMap<String, String>();
        if (vault.read(POLICY).isPresent()) found.put(POLICY, "policy \"" + NAME + "\"");
        if (hasMethod && vault.read(ROLE).isPresent()) found.put(ROLE, "role \"" + NAME + "\"");
        if (hasMethod) found.put(MOUNT, "JWT auth method \"" + METHOD + "\"");
        return steps.deleteAll(found, vault::delete);
    }

    private int check() {
        Response reply =
                api().at("/v1/operator/upgrade-check/vault-workload-identity").get();
        return format.printOne(reply, VaultReadiness.class, readiness -> {
            List<JobStub> jobs = readiness.jobsWithoutVaultIdentity();
            if (jobs.isEmpty()) {
                terminal.println("The cluster is ready to use workload identities with Vault.");
                return;
            }
            terminal.println("These jobs have a vault block and no identity to log in with. Give the servers a");
            terminal.println(
                    "vault.default_identity, or the tasks an identity named vault_default, and run them again.\n");
            for (JobStub job : jobs) {
                String more = verbose.isOn() ? ", %s, %s".formatted(job.type(), WireNames.of(job.status())) : "";
                terminal.println("  %s (namespace %s%s)".formatted(job.id(), job.namespace(), more));
            }
        });
    }

    private static Optional<String> accessor(VaultAdmin vault) {
        return vault.read("sys/auth")
                .flatMap(mounts -> mounts.get(METHOD + "/") instanceof Map<?, ?> mount
                        ? Optional.ofNullable(mount.get("accessor"))
                        : Optional.empty())
                .map(String::valueOf);
    }

    private Map<String, Object> methodConfig() {
        var config = new TreeMap<String, Object>();
        config.put("jwks_url", jwksUrl.orElse(DEFAULT_JWKS_URL));
        config.put("jwt_supported_algs", List.of("EdDSA", "RS256"));
        config.put("default_role", NAME);
        if (jwksAuthority.isGiven()) config.put("jwks_ca_pem", new String(terminal.read(jwksAuthority.get()), UTF_8));
        return config;
    }

    private static Map<String, Object> role() {
        var claims = new TreeMap<String, String>();
        List.of("nomad_namespace", "nomad_job_id", "nomad_task").forEach(claim -> claims.put(claim, claim));
        return new TreeMap<>(Map.of(
                "role_type",
                "jwt",
                "bound_audiences",
                List.of("vault.io"),
                "user_claim",
                "/nomad_job_id",
                "user_claim_json_pointer",
                true,
                "claim_mappings",
                claims,
                "token_type",
                "service",
                "token_period",
                "30m",
                "token_policies",
                List.of(NAME)));
    }
}
