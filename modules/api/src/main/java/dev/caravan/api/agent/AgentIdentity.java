package dev.caravan.api.agent;

import dev.caravan.model.Release;
import dev.caravan.model.view.ClusterBodies;
import dev.caravan.server.Server;
import java.util.Map;
import java.util.TreeMap;

/**
 * What an agent says about itself.
 *
 * @param host the address that it advertises to other servers
 * @param config as {@code /v1/agent/self} shows it
 */
public record AgentIdentity(
        String name,
        String region,
        String datacenter,
        String host,
        int rpcPort,
        int gossipPort,
        Map<String, Object> config) {

    String memberName() {
        return name + "." + region;
    }

    ClusterBodies.ServerMember asMember(Server server) {
        Map<String, String> tags = new TreeMap<>();
        tags.put("role", "nomad");
        tags.put("id", server.logStatus().self().id());
        tags.put("region", region);
        tags.put("dc", datacenter);
        tags.put("build", Release.NOMAD_VERSION);
        tags.put("rpc_addr", host);
        tags.put("port", Integer.toString(rpcPort));
        tags.put("raft_vsn", "3");
        return new ClusterBodies.ServerMember(memberName(), host, gossipPort, tags, "alive");
    }
}
