package dev.caravan.acl;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The {@code acl} block of an agent.
 *
 * @param cacheTtl how long a client goes by what a server said of a token
 * @param authoritativeRegion where policies and global tokens are kept; empty for the server's own region
 * @param replicationToken what the servers of every other region read them with
 * @param resetFile allows one more bootstrap, if it holds the index of the last
 */
public record AclSettings(
        boolean enabled,
        Duration cacheTtl,
        Duration minTokenTtl,
        Duration maxTokenTtl,
        String authoritativeRegion,
        String replicationToken,
        @Nullable Path resetFile) {
    public static final AclSettings DEFAULT =
            new AclSettings(false, Duration.ofSeconds(30), Duration.ofMinutes(1), Duration.ofHours(24), "", "", null);

    /** Whether the servers of this region take their ACLs from another's. */
    public boolean replicatesInto(String region) {
        return enabled && !authoritativeRegion.isEmpty() && !authoritativeRegion.equals(region);
    }

    @Override
    public String toString() {
        return enabled ? "ACLs on" : "ACLs off";
    }
}
