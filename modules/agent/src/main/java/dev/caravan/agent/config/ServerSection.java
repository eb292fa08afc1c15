package dev.caravan.agent.config;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.ByteSizes;
import dev.caravan.model.codec.WireNames;
import dev.caravan.model.eval.SchedulerConfiguration;
import dev.caravan.model.eval.Schedulers;
import dev.caravan.model.job.JobType;
import dev.caravan.server.ServerSettings;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The {@code server} block of an agent that is a server. */
public record ServerSection(Path folder, ClusterSection cluster, ServerSettings settings) {

    static ServerSection read(Settings root, Path dataFolder, ClusterSection.Self self) {
        Settings server = root.block("server");
        Path folder = requireNonNullElse(server.absolutePath("data_dir"), dataFolder.resolve("server"));
        ServerSettings defaults = ServerSettings.DEFAULT;
        ServerSettings settings = defaults.with()
                .region(self.region())
                .autopilot(ClusterSection.autopilot(root.block("autopilot")))
                .scheduler(scheduler(server.block("default_scheduler_config"), defaults.scheduler()))
                .schedulers(schedulers(server))
                .heartbeats(heartbeats(server, defaults.heartbeats()))
                .retention(retention(server, defaults.retention()))
                .identity(IdentitySection.read(root))
                .jobs(jobLimits(server, defaults.jobs()))
                .acl(AclSection.read(root, folder.resolve("acl-bootstrap-reset")))
                .eventBufferSize(eventBufferSize(server, defaults.eventBufferSize()))
                .search(search(server.block("search"), defaults.search()))
                .build();

        return new ServerSection(folder, ClusterSection.read(root, self, folder), settings);
    }

    private static int eventBufferSize(Settings server, int otherwise) {
        int size = Math.max(1, server.number("event_buffer_size", otherwise));
        return server.flag("enable_event_broker", true) ? size : 0;
    }

    private static ServerSettings.SearchLimits search(Settings block, ServerSettings.SearchLimits defaults) {
        return new ServerSettings.SearchLimits(
                block.flag("fuzzy_enabled", defaults.fuzzy()),
                block.number("limit_query", defaults.prefixMatches(), 1, Integer.MAX_VALUE - 1),
                block.number("limit_results", defaults.fuzzyMatches(), 1, Integer.MAX_VALUE - 1),
                block.number("min_term_length", defaults.shortestText()));
    }

    private static Schedulers schedulers(Settings server) {
        List<String> enabled = server.list("enabled_schedulers");
        Schedulers schedulers = new Schedulers(
                server.number("num_schedulers", Schedulers.DEFAULT.count()),
                enabled.isEmpty() ? Schedulers.KINDS : enabled);
        schedulers.mistake().ifPresent(mistake -> server.reject("enabled_schedulers", mistake));
        // Nomad's other servers would step in, but here only the leader schedules.
        List<String> left = Arrays.stream(JobType.values())
                .filter(type -> !schedulers.takes(type))
                .map(WireNames::of)
                .toList();
        if (!left.isEmpty())
            server.caution(
                    schedulers.count() == 0 ? "num_schedulers" : "enabled_schedulers",
                    "keeps " + String.join(", ", left)
                            + " jobs from being placed while this server leads, since only the leader schedules");
        return schedulers;
    }

    private static SchedulerConfiguration scheduler(Settings block, SchedulerConfiguration defaults) {
        Settings preemption = block.block("preemption_config");
        SchedulerConfiguration.Preemption preempts = defaults.preemptionConfig();
        return defaults.with()
                .schedulerAlgorithm(
                        block.parsed("scheduler_algorithm", ServerSection::algorithm, defaults.schedulerAlgorithm()))
                .memoryOversubscriptionEnabled(block.flag("memory_oversubscription_enabled", false))
                .rejectJobRegistration(block.flag("reject_job_registration", false))
                .pauseEvalBroker(block.flag("pause_eval_broker", false))
                .preemptionConfig(new SchedulerConfiguration.Preemption(
                        preemption.flag("system_scheduler_enabled", preempts.systemSchedulerEnabled()),
                        preemption.flag("sysbatch_scheduler_enabled", preempts.sysBatchSchedulerEnabled()),
                        preemption.flag("batch_scheduler_enabled", preempts.batchSchedulerEnabled()),
                        preemption.flag("service_scheduler_enabled", preempts.serviceSchedulerEnabled())))
                .build();
    }

    private static SchedulerConfiguration.Algorithm algorithm(String name) {
        return switch (name) {
            case "binpack" -> SchedulerConfiguration.Algorithm.BINPACK;
            case "spread" -> SchedulerConfiguration.Algorithm.SPREAD;
            default -> throw new IllegalArgumentException("it must be \"binpack\" or \"spread\"");
        };
    }

    private static ServerSettings.HeartbeatTiming heartbeats(Settings server, ServerSettings.HeartbeatTiming defaults) {
        double rate = server.decimal("max_heartbeats_per_second", 0);
        return new ServerSettings.HeartbeatTiming(
                server.duration("min_heartbeat_ttl", defaults.minTtl()),
                server.duration("heartbeat_grace", defaults.grace()),
                rate > 0 ? rate : defaults.maxPerSecond(),
                server.duration("failover_heartbeat_ttl", defaults.failoverTtl()));
    }

    private static ServerSettings.Retention retention(Settings server, ServerSettings.Retention defaults) {
        return new ServerSettings.Retention(
                server.duration("job_gc_interval", defaults.interval()),
                server.duration("job_gc_threshold").orElse(defaults.jobs()),
                server.duration("eval_gc_threshold").orElse(defaults.evaluations()),
                server.duration("batch_eval_gc_threshold").orElse(defaults.batchEvaluations()),
                server.duration("deployment_gc_threshold").orElse(defaults.deployments()),
                server.duration("node_gc_threshold").orElse(defaults.nodes()),
                server.duration("acl_token_gc_threshold").orElse(defaults.expiredTokens()));
    }

    private static ServerSettings.JobLimits jobLimits(Settings server, ServerSettings.JobLimits defaults) {
        int maxPriority =
                server.number("job_max_priority", defaults.maxPriority(), defaults.maxPriority(), Short.MAX_VALUE - 1);
        int maxCount = server.number("job_max_count", defaults.maxCount());
        return new ServerSettings.JobLimits(
                server.number(
                        "job_default_priority", defaults.defaultPriority(), defaults.defaultPriority(), maxPriority),
                maxPriority,
                maxCount == 0 ? Integer.MAX_VALUE : maxCount,
                server.number("job_tracked_versions", defaults.trackedVersions(), 1, Integer.MAX_VALUE),
                server.parsed("job_max_source_size", ByteSizes::parse, defaults.maxSourceBytes()));
    }
}
