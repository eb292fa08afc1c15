package dev.caravan.integrations.vault;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one token can do in Vault. */
public final class VaultAccess {
    private final VaultClient client;
    private final String namespace;
    private final String token;

    VaultAccess(VaultClient client, String namespace, String token) {
        this.client = client;
        this.namespace = namespace;
        this.token = token;
    }

    public VaultSecret ask(VaultQuery query) throws VaultException, InterruptedException {
        return switch (query) {
            case VaultQuery.Read read -> read(read.path());
            case VaultQuery.Write write -> write(write.path(), write.data());
            case VaultQuery.Certificate issue -> write(issue.path(), issue.data());
            case VaultQuery.Listing folder -> VaultSecret.of(Map.of("keys", list(folder.path())));
        };
    }

    /** @param reference a path, perhaps with a query such as {@code ?version=2} */
    private VaultSecret read(String reference) throws VaultException, InterruptedException {
        SecretPath path = SecretPath.parse(reference);
        return call("GET", resolve(path, "data"), null);
    }

    private VaultSecret write(String reference, Map<String, String> data) throws VaultException, InterruptedException {
        SecretPath path = SecretPath.parse(reference);
        Optional<String> mount = versionedMount(path);
        if (mount.isEmpty()) return call("PUT", path, data);
        return call("PUT", path.under(mount.get(), "data"), Map.of("data", data));
    }

    /** The names in a folder, in order. Vault does not tell an empty folder from a missing one. */
    private List<String> list(String folder) throws VaultException, InterruptedException {
        try {
            SecretPath path = resolve(new SecretPath(SecretPath.parse(folder).path(), "list=true"), "metadata");
            return call("GET", path, null).data().get("keys") instanceof List<?> keys
                    ? keys.stream().map(String::valueOf).sorted().toList()
                    : List.of();
        } catch (VaultException e) {
            if (e.isNotFound()) return List.of();
            throw e;
        }
    }

    /** Extends this token, and returns for how long it is good now. */
    public Duration renewToken() throws VaultException, InterruptedException {
        return call("PUT", SecretPath.parse("auth/token/renew-self"), Map.of()).ttl();
    }

    /** Extends what this token was given, and returns for how long that is good now. */
    public Duration renew(VaultSecret secret) throws VaultException, InterruptedException {
        VaultSecret.Auth auth = secret.auth();
        if (auth != null) return client.as(namespace, auth.clientToken()).renewToken();
        return call("PUT", SecretPath.parse("sys/leases/renew"), Map.of("lease_id", secret.leaseId()))
                .ttl();
    }

    private SecretPath resolve(SecretPath path, String section) throws VaultException, InterruptedException {
        return versionedMount(path).map(mount -> path.under(mount, section)).orElse(path);
    }

    /** Where the path's engine is mounted, if that is version 2 of KV. */
    private Optional<String> versionedMount(SecretPath path) throws VaultException, InterruptedException {
        try {
            Map<String, Object> mount = call("GET", new SecretPath("sys/internal/ui/mounts/" + path.path(), ""), null)
                    .data();
            boolean versioned = "kv".equals(mount.get("type"))
                    && mount.get("options") instanceof Map<?, ?> options
                    && "2".equals(options.get("version"));
            return versioned ? Optional.of(String.valueOf(mount.get("path"))) : Optional.empty();
        } catch (VaultException e) {
            if (e.isOutage()) throw e;
            // The request itself will say what is wrong.
            return Optional.empty();
        }
    }

    private VaultSecret call(String method, SecretPath path, @Nullable Object body)
            throws VaultException, InterruptedException {
        return client.call(method, path, namespace, token, body);
    }
}
