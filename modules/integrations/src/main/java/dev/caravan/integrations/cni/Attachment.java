package dev.caravan.integrations.cni;

import dev.caravan.model.codec.Document;
import dev.caravan.model.codec.JsonCodec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One namespace's place in a network. Undoing it takes the same values as making it, so store it first.
 *
 * @param arguments for {@code CNI_ARGS}; those with a semicolon cannot be passed, and are left out
 */
public record Attachment(
        CniNetwork network, String containerId, Map<String, String> arguments, List<PortMapping> ports) {
    /** The device that the plugins are asked to make in the namespace. */
    public static final String DEVICE = "eth0";

    /** Forwards both TCP and UDP. An empty {@code hostAddress} means all of the host's. */
    public record PortMapping(String hostAddress, int hostPort, int containerPort) {}

    String argumentText() {
        var all = new TreeMap<>(arguments);
        all.put("IgnoreUnknown", "true");
        return all.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .filter(pair -> !pair.contains(";"))
                .collect(Collectors.joining(";"));
    }

    /** What one of the network's plugins reads on its standard input. */
    String inputFor(Map<String, Object> plugin, CniResult previous) {
        var input = new LinkedHashMap<>(plugin);
        input.put("name", network.name());
        input.put("cniVersion", network.cniVersion());
        if (!previous.tree().isEmpty()) input.put("prevResult", previous.tree());
        if (new Document(plugin).at("capabilities", "portMappings").flag() && !ports.isEmpty()) {
            Map<String, Object> runtime =
                    new Document(plugin).at("runtimeConfig").members();
            runtime.put(
                    "portMappings", ports.stream().flatMap(Attachment::mappings).toList());
            input.put("runtimeConfig", runtime);
        }
        return JsonCodec.writeString(input);
    }

    private static Stream<Map<String, Object>> mappings(PortMapping port) {
        return Stream.of("tcp", "udp")
                .map(protocol -> Map.of(
                        "hostIP",
                        port.hostAddress(),
                        "hostPort",
                        port.hostPort(),
                        "containerPort",
                        port.containerPort(),
                        "protocol",
                        protocol));
    }
}
