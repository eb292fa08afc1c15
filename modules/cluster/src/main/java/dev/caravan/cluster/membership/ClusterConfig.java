package dev.caravan.cluster.membership;

import dev.caravan.text.HostPort;
import java.nio.file.Path;

/**
 * What a server needs in order to find the others.
 *
 * @param name unique among all regions: the agent's name, a dot, and its region
 * @param folder for gossip's files
 * @param expect how many servers found the cluster; with 0, this one only joins
 * @param gossipKey in base64, or empty
 * @param rejoinAfterLeave whether a server that left looks for the same cluster when it next starts
 */
public record ClusterConfig(
        String name,
        String region,
        String datacenter,
        Path folder,
        HostPort rpc,
        HostPort gossip,
        HostPort gossipBind,
        int expect,
        int featureLevel,
        String gossipKey,
        JoinPlan join,
        boolean rejoinAfterLeave) {}
