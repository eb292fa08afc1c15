package dev.caravan.model.job;

import dev.caravan.model.codec.OmitEmpty;
import dev.caravan.model.codec.Shared;
import dev.caravan.model.schema.Assignable;
import dev.caravan.model.schema.Default;
import dev.caravan.model.schema.Hcl;
import dev.caravan.model.schema.Label;
import dev.caravan.model.schema.Range;
import dev.caravan.model.schema.ReplacesAllocation;
import dev.caravan.model.schema.Required;
import dev.caravan.model.schema.Stage;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that are placed together on one node, as one allocation.
 *
 * @param count how many allocations to run; with a {@code scaling} block, its {@code min} unless set
 * @param restartPolicy inherited by each task, field by field
 * @param shutdownDelay the pause between removing the group's services and stopping its tasks
 * @param maxRunDuration a batch allocation that has run for this long is killed, and has failed; not in Nomad
 * @param stopAfterClientDisconnect ignored; use {@code disconnect.stop_on_client_after}
 * @param maxClientDisconnect ignored; use {@code disconnect.lost_after}
 * @param preventRescheduleOnLost ignored; use {@code disconnect.replace}
 */
@Shared
@RecordBuilder
public record TaskGroup(
        @Label @Required String name,
        @Default("1") @Range Integer count,
        List<Constraint> constraints,
        List<Affinity> affinities,
        List<Spread> spreads,
        List<Task> tasks,
        @ReplacesAllocation List<Network> networks,
        List<Service> services,
        @ReplacesAllocation Map<String, Volume> volumes,
        @Default(Default.BLOCK) @ReplacesAllocation EphemeralDisk ephemeralDisk,
        @Hcl("restart") RestartPolicy restartPolicy,
        @Hcl("reschedule") @Nullable ReschedulePolicy reschedulePolicy,
        @Nullable UpdateStrategy update,
        @Nullable MigrateStrategy migrate,
        @Nullable Disconnect disconnect,
        @Nullable Scaling scaling,
        @ReplacesAllocation @Nullable Consul consul,
        @Assignable @ReplacesAllocation Map<String, String> meta,
        @Nullable Duration shutdownDelay,
        @OmitEmpty @Nullable Duration maxRunDuration,
        @Nullable Duration stopAfterClientDisconnect,
        @Nullable Duration maxClientDisconnect,
        @Default(value = "false", at = Stage.ADMITTED) Boolean preventRescheduleOnLost)
        implements TaskGroupBuilder.With {

    public Optional<Task> task(String taskName) {
        for (Task task : tasks) {
            if (task.name().equals(taskName)) {
                return Optional.of(task);
            }
        }
        return Optional.empty();
    }

    /** The group's own services, then those of its tasks. */
    public List<Service> allServices() {
        List<Service> all = new ArrayList<>(services);
        for (Task task : tasks) {
            all.addAll(task.services());
        }
        return List.copyOf(all);
    }

    /** The port on which a task listens, given as a number or by the label of a port that has a fixed one. */
    public OptionalInt localPort(String labelOrNumber) {
        if (Port.isNumber(labelOrNumber)) {
            return OptionalInt.of(Integer.parseInt(labelOrNumber));
        }
        return ports().stream()
                .filter(port -> port.label().equals(labelOrNumber))
                .mapToInt(port -> port.to() > 0 ? port.to() : port.value())
                .filter(number -> number > 0)
                .findFirst();
    }

    /** The ports of the group's network, static ones first. */
    public List<Port> ports() {
        return networks.stream().flatMap(network -> network.ports().stream()).toList();
    }
}
