package dev.caravan.cli.deployment;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code deployment}. */
public final class DeploymentCommands {
    private DeploymentCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("fail", "Give a deployment up", t -> new DeploymentFail(t)),
                new Entry("list", "List deployments", t -> new DeploymentList(t)),
                new Entry("pause", "Hold a deployment where it is", t -> new DeploymentPause(t)),
                new Entry("promote", "Accept a deployment's canaries", t -> new DeploymentPromote(t)),
                new Entry("resume", "Let a paused deployment go on", t -> DeploymentResume.resume(t)),
                new Entry("status", "Show or follow a deployment", t -> new DeploymentShow(t)),
                new Entry(
                        "unblock",
                        "Let a deployment go on that waits for other regions",
                        t -> DeploymentResume.unblock(t)));
    }
}
