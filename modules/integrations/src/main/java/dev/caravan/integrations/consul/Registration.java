package dev.caravan.integrations.consul;

import dev.caravan.model.Id;
import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.JsonCodec;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A service as Consul is to have it.
 *
 * @param body what {@code /v1/agent/service/register} takes
 * @param checkIds of all the checks in the body, its sidecar's too
 */
public record Registration(String id, Caller caller, Map<String, Object> body, Set<String> checkIds) {
    /** Consul derives the ID and the name of a sidecar by adding this. */
    public static final String SIDECAR = "-sidecar-proxy";

    public static final String OF_WORKLOAD = "_nomad-task-";
    public static final String OF_CLIENT = "_nomad-client-";
    public static final String OF_SERVER = "_nomad-server-";

    /** A check's ID, which is the same for as long as its service and its definition are. */
    public static String checkId(String serviceId, Object definition) {
        return "_nomad-check-"
                + Id.hashOf(serviceId + JsonCodec.writeString(definition))
                        .toString()
                        .replace("-", "");
    }

    /** Whether what the agent lists is still what was sent, as far as its lists tell. */
    boolean isIntact(Document services, Set<String> listedChecks) {
        var wanted = new Document(body);
        Document listed = services.at(id);
        return listed.value() != null
                && listedChecks.containsAll(checkIds)
                && (wanted.at("Connect", "SidecarService").value() == null
                        || services.at(id + SIDECAR).value() != null)
                && listed.at("Address").text().equals(wanted.at("Address").text())
                && listed.at("Port").number() == wanted.at("Port").number()
                && Objects.equals(listed.at("Meta").value(), wanted.at("Meta").value())
                && (yieldsTags() || listed.at("Tags").texts().equals(tags()));
    }

    /** With {@code enable_tag_override}, tags that someone else has set stay until the job's own change. */
    Map<String, Object> bodyOver(Document listed, @Nullable Registration earlier) {
        if (!yieldsTags()
                || listed.value() == null
                || (earlier != null && !earlier.tags().equals(tags()))) return body;
        var merged = new TreeMap<>(body);
        merged.put("Tags", listed.at("Tags").texts());
        return merged;
    }

    private boolean yieldsTags() {
        return new Document(body).at("EnableTagOverride").flag();
    }

    private List<String> tags() {
        return new Document(body).at("Tags").texts();
    }
}
