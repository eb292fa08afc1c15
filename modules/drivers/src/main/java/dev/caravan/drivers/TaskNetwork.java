package dev.caravan.drivers;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task's place on the network.
 *
 * @param ports those of its group, and its own
 * @param dns null for the host's resolver
 * @param shared null if the group has no network namespace of its own
 */
public record TaskNetwork(
        List<Port> ports, @Nullable Dns dns, @Nullable Shared shared) {
    /** The host's network, with no ports. */
    public static final TaskNetwork HOST = new TaskNetwork(List.of(), null, null);

    /**
     * A port of the host that is kept for the allocation.
     *
     * @param to the port inside that it maps to; not positive if that is the same
     * @param ofTask whether the task declares it, in the older way, and not its group
     */
    public record Port(String label, String hostAddress, int hostPort, int to, boolean ofTask) {}

    /** What goes into /etc/resolv.conf. An empty list keeps the host's entries of that kind. */
    public record Dns(List<String> servers, List<String> searches, List<String> options) {}

    /**
     * The network namespace that a group's tasks share.
     *
     * @param hostname empty if the group names none
     * @param address the allocation's own address in it
     */
    public record Shared(Path namespace, String hostname, String address) {}
}
