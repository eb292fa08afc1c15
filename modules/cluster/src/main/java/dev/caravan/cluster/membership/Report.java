package dev.caravan.cluster.membership;

import dev.caravan.cluster.Enrolment;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a server answers when another of its region asks how it is. Unlike gossip, this comes over RPC, so with TLS only a
 * true server of the region can give one.
 *
 * @param enrolment null while it belongs to no cluster
 * @param leaving it is about to stop, and wants to be removed
 * @param lastContact null unless it has a leader
 */
record Report(
        String id,
        @Nullable Enrolment enrolment,
        boolean leaving,
        int featureLevel,
        long term,
        long lastIndex,
        @Nullable Duration lastContact) {

    boolean belongsTo(String cluster) {
        return enrolment != null && enrolment.cluster().equals(cluster);
    }
}
