package dev.caravan.agent;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.agent.config.ServerSection;
import dev.caravan.agent.logging.LogLevel;
import dev.caravan.agent.logging.Logging;
import dev.caravan.agent.telemetry.Telemetry;
import dev.caravan.api.monitor.Inspection;
import dev.caravan.linux.Signal;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.node.LocalNode;
import dev.caravan.server.Server;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The parts of an agent that show what it is doing, and the settings that a reload changes about them. */
final class Monitoring implements AutoCloseable {
    private final Telemetry telemetry;
    private final Inspection inspection;
    private final AgentConfig atStart;
    private final @Nullable Server server;
    private volatile LogLevel level;

    Monitoring(AgentConfig config, @Nullable Server server, @Nullable LocalNode node, Reloader reloader) {
        this.server = server;
        atStart = config;
        level = config.log().level();
        telemetry = new Telemetry(config.telemetry(), server, node);
        inspection = new Inspection(
                telemetry,
                Logging.current(),
                config.enableDebug() || config.acl().enabled());
        reloader.add(next -> () -> reload(next));
        Signals.handle(Signal.SIGUSR1, this::printMetrics);
    }

    Inspection inspection() {
        return inspection;
    }

    /** The settings in effect: those that it started with, but for the ones that have been changed since. */
    Map<String, Object> describeConfig() {
        Map<String, Object> all = new TreeMap<>(atStart.describe());
        all.put("LogLevel", level.name());
        if (server != null && all.get("Server") instanceof Map<?, ?> started) {
            Map<Object, Object> section = new TreeMap<>(started);
            section.put("NumSchedulers", server.controls().schedulers().count());
            section.put("EnabledSchedulers", server.controls().schedulers().enabled());
            all.put("Server", section);
        }
        return all;
    }

    private void reload(AgentConfig next) {
        level = next.log().level();
        Logging.current().setLevel(level);
        ServerSection section = next.server();
        if (server != null && section != null)
            server.controls().setSchedulers(section.settings().schedulers());
    }

    private void printMetrics() {
        try {
            System.err.println(JsonCodec.writePretty(telemetry.report()));
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        telemetry.close();
    }
}
