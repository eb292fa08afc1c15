package dev.caravan.agent.config;

import dev.caravan.integrations.http.Remote;
import dev.caravan.integrations.http.RemoteTls;
import dev.caravan.integrations.vault.VaultSettings;
import dev.caravan.model.admission.VaultIdentities;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Vault;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** The {@code vault} block. As in Nomad, an agent passes over the keys that are for the role which it does not have. */
final class VaultSection {
    /** What {@code -dev-vault} stands for. */
    static final String DEV_SETTINGS = """
            vault {
              enabled = true
              address = "http://localhost:8200"
              default_identity {
                aud = ["vault.io"]
                ttl = "1h"
              }
            }
            """;

    private VaultSection() {}

    static VaultIdentities.Settings forServer(Settings vault) {
        vault.accept("name", "address", "namespace", "create_from_role", "jwt_auth_backend_path");
        vault.accept("ca_file", "ca_path", "cert_file", "key_file", "tls_server_name", "tls_skip_verify");
        return new VaultIdentities.Settings(
                vault.flag("enabled", false), IdentitySection.identity(vault.block("default_identity")));
    }

    /** @param variables the agent's environment, which fills in what the configuration leaves out */
    static VaultSettings forNode(Settings root, Map<String, String> variables) {
        Settings vault = root.block("vault");
        vault.accept("name");
        vault.block("default_identity").acceptAll();
        boolean enabled = vault.flag("enabled", false);
        Map<String, String> fallbacks = enabled ? variables : Map.of();
        BinaryOperator<String> text = (key, variable) -> vault.text(key, fallbacks.getOrDefault(variable, ""));
        var tls = new RemoteTls(
                text.apply("ca_file", "VAULT_CACERT"),
                text.apply("ca_path", "VAULT_CAPATH"),
                text.apply("cert_file", "VAULT_CLIENT_CERT"),
                text.apply("key_file", "VAULT_CLIENT_KEY"),
                text.apply("tls_server_name", "VAULT_TLS_SERVER_NAME"),
                !vault.flag(
                        "tls_skip_verify",
                        fallbacks.getOrDefault("VAULT_SKIP_VERIFY", "").matches("(?i)1|t|true")));
        if (tls.certificateFile().isEmpty() != tls.keyFile().isEmpty())
            vault.reject("cert_file", "and key_file go together");
        VaultSettings defaults = VaultSettings.OFF;
        return new VaultSettings(
                enabled,
                remote(vault, text.apply("address", "VAULT_ADDR"), tls),
                text.apply("namespace", "VAULT_NAMESPACE"),
                vault.text("jwt_auth_backend_path", defaults.loginPath()),
                vault.text("create_from_role", ""),
                ClientSection.retry(root.block("client").block("template").block("vault_retry"), defaults.retry()));
    }

    /** For {@code /v1/agent/self}. What is for a role that the agent lacks has its default. */
    static Map<String, Object> describe(AgentConfig config) {
        ClientSection client = config.client();
        ServerSection server = config.server();
        VaultSettings node = client == null ? VaultSettings.OFF : client.node().vault();
        VaultIdentities.Settings identities = server == null
                ? VaultIdentities.Settings.OFF
                : server.settings().identity().vault();
        RemoteTls tls = node.remote().tls();
        var all = new TreeMap<String, Object>();
        all.put("Name", Vault.DEFAULT_CLUSTER);
        all.put("Enabled", node.enabled() || identities.enabled());
        all.put("Addr", node.remote().toString());
        all.put("Namespace", node.namespace());
        all.put("Role", node.defaultRole());
        all.put("JWTAuthBackendPath", node.loginPath());
        all.put("TLSCaFile", tls.authorityFile());
        all.put("TLSCaPath", tls.authorityFolder());
        all.put("TLSCertFile", tls.certificateFile());
        all.put("TLSKeyFile", tls.keyFile());
        all.put("TLSServerName", tls.serverName());
        all.put("TLSSkipVerify", !tls.verify());
        Identity identity = identities.identity();
        if (identity != null) all.put("DefaultIdentity", identity);
        return all;
    }

    private static Remote remote(Settings vault, String address, RemoteTls tls) {
        try {
            return Remote.parse(address.isEmpty() ? VaultSettings.OFF.remote().toString() : address, true, tls);
        } catch (IllegalArgumentException e) {
            vault.reject(
                    "address", (vault.has("address") ? "" : "(from VAULT_ADDR) ") + "is not valid: " + e.getMessage());
            return VaultSettings.OFF.remote();
        }
    }
}
