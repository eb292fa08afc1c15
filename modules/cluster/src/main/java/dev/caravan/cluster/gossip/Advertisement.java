package dev.caravan.cluster.gossip;

import dev.caravan.text.HostPort;

/**
 * What a server tells all others about itself. Without a gossip key anyone can make one up, so it only says where to ask.
 *
 * @param name unique among all regions: the agent's name, a dot, and its region
 * @param expect its {@code bootstrap_expect}
 * @param featureLevel the highest that it can apply
 */
public record Advertisement(
        String name,
        String id,
        String region,
        String datacenter,
        HostPort gossip,
        HostPort rpc,
        int expect,
        String build,
        int featureLevel) {}
