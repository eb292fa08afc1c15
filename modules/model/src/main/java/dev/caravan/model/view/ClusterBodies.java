package dev.caravan.model.view;

import dev.caravan.model.Id;
import dev.caravan.model.codec.Inline;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.Vestigial;
import dev.caravan.model.eval.Evaluation;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.service.ServiceStub;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests and replies about evaluations, services, search, the scheduler and the agents. */
public final class ClusterBodies {
    private ClusterBodies() {}

    public record EvaluationView(
            @Inline Evaluation evaluation, @OmitEmpty List<Evaluation> relatedEvals) {}

    /** Either the IDs or a filter. */
    public record DeleteEvaluations(List<Id> evalIds, String filter) {}

    @Vestigial(numbers = "LastContact", texts = "NextToken", flags = "KnownLeader")
    public record Count(long count, long index) {}

    public record AllocationStopped(@Nullable Id evalId, long index) {}

    public record NamespaceServices(String namespace, List<ServiceStub> services) {}

    public record Search(String prefix, String text, String context) {}

    @Vestigial(numbers = "LastContact", texts = "NextToken", flags = "KnownLeader")
    public record PrefixMatches(Map<String, List<String>> matches, Map<String, Boolean> truncations, long index) {}

    @Vestigial(numbers = "LastContact", texts = "NextToken", flags = "KnownLeader")
    public record FuzzyMatches(Map<String, List<FuzzyMatch>> matches, Map<String, Boolean> truncations, long index) {}

    /** @param scope what leads to it, from the namespace down */
    public record FuzzyMatch(String id, @OmitEmpty List<String> scope) {}

    @Vestigial(numbers = "LastContact", texts = "NextToken", flags = "KnownLeader")
    public record SchedulerSettings(SchedulerConfiguration schedulerConfig, long index) {}

    public record SchedulerUpdated(boolean updated, long index) {}

    /** The versions are those of Nomad's gossip, which typed clients expect to find. */
    public record ServerMember(
            String name,
            String addr,
            int port,
            Map<String, String> tags,
            String status,
            int protocolMin,
            int protocolMax,
            int protocolCur,
            int delegateMin,
            int delegateMax,
            int delegateCur) {
        public static ServerMember of(String name, String addr, int port, Map<String, String> tags, String status) {
            return new ServerMember(name, addr, port, tags, status, 1, 5, 2, 2, 5, 4);
        }
    }

    public record Members(
            String serverName,
            String serverRegion,
            @Json("ServerDC") String serverDatacenter,
            List<ServerMember> members) {}

    public record RaftServer(
            String id, String node, String address, boolean leader, boolean voter, String raftProtocol) {}

    public record RaftConfiguration(List<RaftServer> servers, long index) {}

    public record AgentSelf(
            @Json("config") Object config,
            @Json("member") @Nullable ServerMember member,
            @Json("stats") Map<String, Map<String, String>> stats) {}
}
