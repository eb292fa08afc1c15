package dev.caravan.model.namespace;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.Bytes;
import dev.caravan.model.Digest;
import dev.caravan.model.Glob;
import dev.caravan.model.codec.Computed;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.Vestigial;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.TaskGroup;
import dev.caravan.model.node.NodePool;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scope for jobs, services and variables, and the limits on the jobs in it. */
@RecordBuilder
@Vestigial(nulls = {"ConsulConfiguration", "VaultConfiguration"})
public record Namespace(
        String name,
        String description,
        String quota,
        @Nullable Capabilities capabilities,
        @Nullable NodePoolConfiguration nodePoolConfiguration,
        Map<String, String> meta,
        long createIndex,
        long modifyIndex)
        implements NamespaceBuilder.With {
    public static final String DEFAULT = "default";

    /** In a query, stands for every namespace. */
    public static final String ALL = "*";

    /** An empty "enabled" list allows all that the "disabled" one does not name. */
    public record Capabilities(
            List<String> enabledTaskDrivers,
            List<String> disabledTaskDrivers,
            List<String> enabledNetworkModes,
            List<String> disabledNetworkModes) {}

    /** Which node pools jobs may use. Names may hold {@code *}. */
    public record NodePoolConfiguration(
            @Json("Default") String defaultPool, List<String> allowed, List<String> denied) {}

    @Computed
    public Bytes hash() {
        return Digest.of(name, description, quota, capabilities, nodePoolConfiguration, meta);
    }

    /** The node pool of a job that names none. */
    public String defaultNodePool() {
        boolean unset = nodePoolConfiguration == null
                || nodePoolConfiguration.defaultPool().isEmpty();
        return unset ? NodePool.DEFAULT : requireNonNull(nodePoolConfiguration).defaultPool();
    }

    /** Why this namespace does not take a job, if it does not. */
    public Optional<String> objectionTo(Job job) {
        List<String> forbidden = new ArrayList<>();
        if (nodePoolConfiguration != null
                && !job.nodePool().equals(defaultNodePool())
                && !allows(nodePoolConfiguration.allowed(), nodePoolConfiguration.denied(), job.nodePool())) {
            forbidden.add("node pool \"" + job.nodePool() + "\"");
        }
        if (capabilities != null) job.taskGroups().forEach(group -> forbidden.addAll(forbidden(capabilities, group)));
        return forbidden.stream()
                .findFirst()
                .map(what -> "used %s is not allowed in namespace \"%s\"".formatted(what, name));
    }

    private static List<String> forbidden(Capabilities limits, TaskGroup group) {
        Stream<String> drivers = group.tasks().stream()
                .map(Task::driver)
                .filter(driver -> !allows(limits.enabledTaskDrivers(), limits.disabledTaskDrivers(), driver))
                .map(driver -> "task driver \"" + driver + "\"");
        Stream<String> modes = group.networks().stream()
                .map(network -> network.usesHostNetwork() ? "host" : network.mode())
                .filter(mode -> !allows(limits.enabledNetworkModes(), limits.disabledNetworkModes(), mode))
                .map(mode -> "group network mode \"" + mode + "\"");
        return Stream.concat(drivers, modes).toList();
    }

    private static boolean allows(List<String> allowed, List<String> denied, String what) {
        return (allowed.isEmpty() || Glob.matchesAny(allowed, what)) && !Glob.matchesAny(denied, what);
    }
}
