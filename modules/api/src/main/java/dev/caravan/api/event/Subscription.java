package dev.caravan.api.event;

import dev.caravan.acl.Capability;
import dev.caravan.acl.ClusterRight;
import dev.caravan.api.http.HttpError;
import dev.caravan.api.http.Permission;
import dev.caravan.api.http.Request;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The topics, keys and namespace that a reader of the event stream asks for. */
record Subscription(Request request, Map<String, Set<String>> keysByTopic) {
    private static final String ANY = "*";
    private static final Permission READ_JOBS = Permission.listing(Capability.READ_JOB);
    private static final Permission READ_HOST_VOLUMES = Permission.listing(Capability.HOST_VOLUME_READ);

    static Subscription of(Request request) {
        Map<String, Set<String>> keys = new HashMap<>();
        for (String topic : request.query().getOrDefault("topic", List.of(ANY))) {
            String[] parts = topic.split(":", -1);
            if (parts.length > 2)
                throw HttpError.badRequest("Invalid topic \"" + topic + "\": write Topic or Topic:key");
            keys.computeIfAbsent(parts[0], _ -> new HashSet<>()).add(parts.length == 2 ? parts[1] : ANY);
        }
        return new Subscription(request, keys);
    }

    /** Whether the caller may read every topic. With {@code namespace=*}, it is enough that some namespace allows it. */
    boolean isAllowed() {
        return keysByTopic.keySet().stream()
                .allMatch(topic -> permissionFor(topic).allows(request));
    }

    private static Permission permissionFor(String topic) {
        return switch (topic) {
            case "Job", "Evaluation", "Deployment", "Allocation", "Service" -> READ_JOBS;
            case "HostVolume" -> READ_HOST_VOLUMES;
            case "CSIVolume" -> Permission.listing(Capability.CSI_READ_VOLUME);
            case "CSIPlugin" -> Permission.of(ClusterRight.PLUGIN_READ);
            case "Quota" -> Permission.of(ClusterRight.QUOTA_READ);
            case "Node" -> Permission.NODE_READ;
            case "Operator" -> Permission.OPERATOR_READ;
            default -> Permission.MANAGEMENT;
        };
    }

    boolean includes(String topic, String key, String namespace, List<String> filterKeys) {
        if (!namespace.isEmpty()
                && !(request.asksFor(namespace) && permissionFor(topic).shows(request.acl(), namespace))) return false;
        return Stream.of(topic, ANY)
                .map(name -> keysByTopic.getOrDefault(name, Set.of()))
                .anyMatch(keys -> keys.contains(ANY)
                        || keys.contains(key)
                        || filterKeys.stream().anyMatch(keys::contains));
    }
}
