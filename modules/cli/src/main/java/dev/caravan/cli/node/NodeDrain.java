package dev.caravan.cli.node;

import dev.caravan.cli.command.ApiCommand;
import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.model.Id;
import dev.caravan.model.node.DrainStrategy;
import dev.caravan.model.node.Node;
import dev.caravan.model.view.NodeBodies;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

final class NodeDrain extends ApiCommand {
    private final Option<Boolean> enable = options.flag("enable", "Start a drain, or change the one under way.");
    private final Option<Boolean> disable = options.flag("disable", "Cancel the drain.");
    private final Option<Boolean> monitor = options.flag("monitor", "Only follow the drain that is under way.");
    private final Option<Duration> deadline =
            options.duration("deadline", Duration.ofHours(1), "When to stop whatever is left; after 1h by default.");
    private final Option<Boolean> noDeadline = options.flag("no-deadline", "Wait for as long as it takes.");
    private final Option<Boolean> force = options.flag("force", "Stop everything at once.");
    private final Option<Boolean> ignoreSystem =
            options.flag("ignore-system", "Leave the allocations of system jobs running.");
    private final Option<Boolean> keepIneligible =
            options.flag("keep-ineligible", "With -disable, still keep new work off the node.");
    private final Option<Boolean> detach = options.flag("detach", "Return at once, without following the drain.");
    private final Option<String> message =
            options.text("m", "message", "Record why, as the key \"message\" of the drain's metadata.");
    private final Option<Map<String, String>> meta = options.pairs("meta", "Record a key in the drain's metadata.");
    private final Option<Boolean> self = options.flag("self", "Drain the agent's own node.");
    private final Option<Boolean> yes = options.flag("yes", "Do not ask when the node was named by only a prefix.");

    NodeDrain(Terminal terminal) {
        super(terminal, "[<node>]", """
                Moves a node's allocations elsewhere, at the pace of their migrate blocks, and keeps new ones off it. Give
                one of -enable, -disable and -monitor.""");
    }

    @Override
    protected int execute(List<String> arguments) {
        checkFlags();
        Id id = Nodes.find(api(), self, arguments);
        DrainMonitor progress = new DrainMonitor(api(), terminal, id);
        if (monitor.get()) {
            DrainStrategy drain = api().at("/v1/node/{}", id).get(Node.class).drainStrategy();
            if (drain == null) {
                terminal.warn("No drain strategy set");
                return 0;
            }
            return progress.follow();
        }
        boolean byPrefix = !self.get() && !id.toString().equals(arguments.getFirst());
        if (byPrefix
                && !yes.get()
                && !terminal.confirm((enable.get() ? "Drain" : "Cancel the drain of") + " node \"" + id + "\"?")) {
            terminal.println("Canceling drain toggle");
            return 0;
        }
        api().at("/v1/node/{}/drain", id).put(request());
        String outcome = "Node \"" + id + "\" drain strategy " + (enable.get() ? "set" : "unset");
        if (disable.get() || detach.get()) {
            terminal.println(outcome);
            return 0;
        }
        progress.say("Ctrl-C to stop monitoring: will not cancel the node drain");
        progress.say(outcome);
        return progress.follow();
    }

    private void checkFlags() {
        if (Stream.of(enable, disable, monitor).filter(Option::get).count() != 1) {
            throw new UsageException("Give exactly one of -enable, -disable and -monitor");
        }
        List.of(deadline, noDeadline, force, ignoreSystem).forEach(disable::excludes);
        deadline.excludes(force);
        deadline.excludes(noDeadline);
        force.excludes(noDeadline);
        if (!deadline.get().isPositive()) throw new UsageException("-deadline must be positive");
    }

    private NodeBodies.Drain request() {
        Map<String, String> recorded = new TreeMap<>(meta.get());
        if (message.isGiven()) recorded.put(enable.get() ? "message" : "cancel_message", message.get());
        if (disable.get()) return new NodeBodies.Drain(null, !keepIneligible.get(), recorded);
        Duration limit = noDeadline.get() ? Duration.ZERO : deadline.get();
        return new NodeBodies.Drain(
                new NodeBodies.DrainSpec(force.get() ? Duration.ofSeconds(-1) : limit, ignoreSystem.get()),
                false,
                recorded);
    }
}
