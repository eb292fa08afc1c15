package dev.caravan.agent.config;

import dev.caravan.linux.Signal;
import dev.caravan.node.session.SelfDrain;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What an agent gives up when a signal stops it.
 *
 * @param signals of SIGINT and SIGTERM, those on which a server leaves its cluster, and a client drains
 * @param drain null unless the client is to drain
 */
public record Leaving(Set<Signal> signals, SelfDrain.@Nullable Settings drain) {
    static Leaving read(Settings root, boolean isClient) {
        Set<Signal> signals = new TreeSet<>();
        if (root.flag("leave_on_interrupt", false)) signals.add(Signal.SIGINT);
        if (root.flag("leave_on_terminate", false)) signals.add(Signal.SIGTERM);
        Settings block = root.block("client").block("drain_on_shutdown");
        boolean drains = isClient && !signals.isEmpty() && block.isGiven();
        return new Leaving(
                signals,
                !drains
                        ? null
                        : new SelfDrain.Settings(
                                block.duration("deadline", Duration.ofHours(1)),
                                block.flag("force", false),
                                block.flag("ignore_system_jobs", false)));
    }
}
