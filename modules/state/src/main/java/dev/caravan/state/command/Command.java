package dev.caravan.state.command;

import dev.caravan.state.EventType;
import dev.caravan.state.Transaction;

/** A change to the state. It brings all that it needs, and decides every race itself, in the order of the log. */
public sealed interface Command
        permits AllocationCommand,
                ClusterCommand,
                DeploymentCommand,
                EvaluationCommand,
                JobCommand,
                NodeCommand,
                Plan,
                VariableCommand,
                VolumeCommand {

    /** @throws Refusal if it is not possible, and then nothing changes */
    void apply(Transaction transaction);

    default EventType eventType() {
        return EventType.NONE;
    }
}
