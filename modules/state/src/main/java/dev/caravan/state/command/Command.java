package dev.caravan.state.command;

import dev.caravan.state.EventType;
import dev.caravan.state.Feature;
import dev.caravan.state.Transaction;

/** A change to the state. It brings all that it needs, and decides every race itself, in the order of the log. */
public sealed interface Command
        permits AclCommand,
                AllocationCommand,
                ClusterCommand,
                DeploymentCommand,
                EvaluationCommand,
                JobCommand,
                KeyCommand,
                MoveCommand,
                NodeCommand,
                Plan,
                QuotaCommand,
                ReviewHold,
                VariableCommand,
                VolumeCommand {

    /** @throws Refusal if it is not possible, and then nothing changes */
    void apply(Transaction transaction);

    /** A kind of command that is newer than the last release names the feature that it came with. */
    default Feature feature() {
        return Feature.BASE;
    }

    default EventType eventType() {
        return EventType.NONE;
    }
}
