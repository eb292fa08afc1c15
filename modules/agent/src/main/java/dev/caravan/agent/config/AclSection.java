package dev.caravan.agent.config;

import dev.caravan.acl.AclSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code acl} block, and the one setting of the {@code server} block that belongs with it. */
final class AclSection {
    private AclSection() {}

    static AclSettings read(Settings root, @Nullable Path resetFile) {
        Settings acl = root.block("acl");
        AclSettings defaults = AclSettings.DEFAULT;
        // A client asks for a token with its roles and policies at once, so the shortest of the three counts.
        Duration cacheTtl = Stream.of("token_ttl", "policy_ttl", "role_ttl")
                .map(key -> acl.duration(key, defaults.cacheTtl()))
                .min(Comparator.naturalOrder())
                .orElseThrow();
        Duration shortest = acl.duration("token_min_expiration_ttl", defaults.minTokenTtl());
        Duration longest = acl.duration("token_max_expiration_ttl", defaults.maxTokenTtl());
        if (shortest.compareTo(longest) > 0)
            acl.reject("token_min_expiration_ttl", "must not be more than token_max_expiration_ttl");
        Settings server = root.block("server");
        return new AclSettings(
                acl.flag("enabled", false),
                cacheTtl,
                shortest,
                longest,
                server.text("authoritative_region", ""),
                acl.text("replication_token", ""),
                resetFile);
    }

    static Map<String, Object> describe(AclSettings acl) {
        return new TreeMap<>(Map.of(
                "Enabled", acl.enabled(),
                "TokenTTL", acl.cacheTtl(),
                "PolicyTTL", acl.cacheTtl(),
                "RoleTTL", acl.cacheTtl(),
                "TokenMinExpirationTTL", acl.minTokenTtl(),
                "TokenMaxExpirationTTL", acl.maxTokenTtl(),
                "ReplicationToken", acl.replicationToken().isEmpty() ? "" : "<redacted>"));
    }
}
