package dev.caravan.agent;

import dev.caravan.agent.config.AgentConfig;
import dev.caravan.agent.config.AgentFlags;
import dev.caravan.agent.config.ConfigException;
import dev.caravan.agent.logging.Logging;
import dev.caravan.hcl.source.HclException;
import dev.caravan.jobspec.JobFile;
import dev.caravan.linux.Signal;
import dev.caravan.model.Release;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The command {@code agent}: runs an agent until it is told to stop, or can no longer write its log. */
public final class AgentCommand {
    private AgentCommand() {}

    /** Returns the exit status. */
    public static int run(List<String> arguments) {
        if (arguments.stream().anyMatch(List.of("-h", "-help", "--help")::contains)) {
            System.out.println(
                    "Usage: caravan agent [options]\n\n  Runs a server, a node, or both, until it is stopped.\n\nOptions:\n");
            System.out.println(AgentFlags.usage());
            return 0;
        }
        // Before the files are read, so that a hang-up during the start is acted on after it.
        Semaphore hangUps = new Semaphore(0);
        Signals.handle(Signal.SIGHUP, hangUps::release);
        try {
            AgentConfig config = AgentConfig.fromArguments(arguments, Release.NOMAD_VERSION);
            List<JobFile> jobs = StartupJobs.read(config.jobFiles());
            Logging.current().configure(config.log(), System.out);
            return serve(arguments, config, jobs, hangUps);
        } catch (ConfigException | HclException | IOException e) {
            System.err.println("==> " + e.getMessage());
            return 1;
        }
    }

    private static int serve(List<String> arguments, AgentConfig config, List<JobFile> jobs, Semaphore hangUps)
            throws IOException {
        Logger log = LoggerFactory.getLogger(Agent.class);
        log.info(
                "Caravan {} is starting as {} in region {}, datacenter {}",
                Release.VERSION,
                config.name(),
                config.region(),
                config.datacenter());
        config.warnings().forEach(log::warn);

        AtomicReference<Signal> signal = new AtomicReference<>(Signal.SIGNULL);
        CompletableFuture<Integer> status = StopSignals.await(signal::set);
        try (Agent agent = Agent.start(config)) {
            log.info(
                    "agent started, with its API at {}://{}",
                    config.security().servesHttps() ? "https" : "http",
                    config.http().advertised());
            var _ = agent.failure().thenAccept(cause -> {
                log.error("the server has stopped, and has left its data as it is: {}", cause.getMessage());
                status.complete(1);
            });

            IdleMemory.start();
            Thread.ofVirtual().name("reload").start(() -> {
                while (true) {
                    hangUps.acquireUninterruptibly();
                    hangUps.drainPermits();
                    reload(arguments, agent, log);
                }
            });
            if (!jobs.isEmpty()) Thread.startVirtualThread(() -> StartupJobs.run(jobs, agent.api()));
            int result = status.join();
            log.info("shutting down");
            if (config.leaving().signals().contains(signal.get())) agent.leave(config.leaving());
            return result;
        }
    }

    private static void reload(List<String> arguments, Agent agent, Logger log) {
        try {
            AgentConfig next = AgentConfig.fromArguments(arguments, Release.NOMAD_VERSION);
            agent.reloader().reload(next);
            next.warnings().forEach(log::warn);
            log.info("reloaded the configuration");
        } catch (ConfigException | IOException | RuntimeException e) {
            log.error("cannot reload the configuration, and keeps the one that it has: {}", e.getMessage());
        }
    }
}
