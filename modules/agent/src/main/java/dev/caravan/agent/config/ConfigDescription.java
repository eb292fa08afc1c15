package dev.caravan.agent.config;

import dev.caravan.linux.Signal;
import dev.caravan.model.Durations;
import dev.caravan.model.cluster.AutopilotConfiguration;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.server.ServerSettings;
import dev.caravan.text.HostPort;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;

/** The settings that have an effect, under the names that Nomad's API gives them. */
final class ConfigDescription {
    private ConfigDescription() {}

    static Map<String, Object> of(AgentConfig config) {
        ServerSection server = config.server();
        ClientSection client = config.client();
        var all = new TreeMap<String, Object>();
        all.put("NodeName", config.name());
        all.put("Region", config.region());
        all.put("Datacenter", config.datacenter());
        all.put("DevMode", config.devMode());
        all.put("DataDir", config.temporary() ? "" : config.dataFolder().toString());
        all.put("Files", config.files().stream().map(Path::toString).toList());
        all.put("BindAddr", config.rpc().bind().host());
        all.put("Addresses", perListener(config, listener -> listener.bind().host()));
        all.put(
                "AdvertiseAddrs",
                perListener(config, listener -> listener.advertised().toString()));
        all.put("Ports", perListener(config, listener -> listener.bind().port()));
        all.put("HTTPAPIResponseHeaders", config.httpResponseHeaders());
        all.put("LogLevel", config.log().level().name());
        all.put("LogJson", config.log().json());
        all.put("Audit", Map.of("Enabled", !config.audit().sinks().isEmpty()));
        all.put("LogFile", Objects.toString(config.log().file(), ""));
        all.put("LogIncludeLocation", config.log().withLocation());
        all.put("EnableDebug", config.enableDebug());
        all.put("Telemetry", config.telemetry().describe());
        all.put("Consuls", List.of(config.consul().describe()));
        all.put("DisableUpdateCheck", true);
        all.put("DisableAnonymousSignature", true);
        all.put("EnableSyslog", config.log().syslogFacility() != null);
        all.put("LogRotateBytes", config.log().rotateBytes());
        all.put("LogRotateDuration", Durations.format(config.log().rotateAfter()));
        all.put("LogRotateMaxFiles", config.log().keptFiles());
        all.put("LeaveOnInt", config.leaving().signals().contains(Signal.SIGINT));
        all.put("LeaveOnTerm", config.leaving().signals().contains(Signal.SIGTERM));
        all.put("UI", Map.of("Enabled", config.ui().enabled()));
        all.put(
                "Autopilot",
                server == null
                        ? AutopilotConfiguration.DEFAULT
                        : server.settings().autopilot());
        all.put("ACL", AclSection.describe(config.acl()));
        all.put("TLSConfig", config.security().describeTls());
        all.put("Vaults", List.of(VaultSection.describe(config)));
        all.put("Limits", config.security().describeLimits());
        all.put(
                "Version",
                new TreeMap<>(Map.of(
                        "Version", config.version(), "Revision", "", "VersionMetadata", "", "VersionPrerelease", "")));
        all.put("Server", server == null ? Map.of("Enabled", false) : server(server));
        all.put("Client", client == null ? Map.of("Enabled", false) : client(client));
        return all;
    }

    private static Map<String, Object> perListener(AgentConfig config, Function<Listener, Object> value) {
        return new TreeMap<>(Map.of(
                "HTTP",
                value.apply(config.http()),
                "RPC",
                value.apply(config.rpc()),
                "Serf",
                value.apply(config.serf())));
    }

    private static Map<String, Object> server(ServerSection server) {
        ServerSettings settings = server.settings();
        var all = new TreeMap<String, Object>();
        all.put("Enabled", true);
        all.put("BootstrapExpect", server.cluster().cluster().expect());
        all.put("DataDir", server.folder().toString());
        all.put("NumSchedulers", settings.schedulers().count());
        all.put("EnabledSchedulers", settings.schedulers().enabled());
        all.put("DefaultSchedulerConfig", settings.scheduler());
        all.put("EnableEventBroker", settings.eventBufferSize() > 0);
        all.put("RaftProtocol", 3);
        all.put("RejoinAfterLeave", server.cluster().cluster().rejoinAfterLeave());
        all.put(
                "RetryJoin",
                server.cluster().cluster().join().retried().stream()
                        .map(HostPort::toString)
                        .toList());
        all.put("OIDCIssuer", settings.identity().issuer());
        all.put("EventBufferSize", settings.eventBufferSize());
        all.put("HeartbeatGrace", settings.heartbeats().grace());
        all.put("MinHeartbeatTTL", settings.heartbeats().minTtl());
        all.put("FailoverHeartbeatTTL", settings.heartbeats().failoverTtl());
        all.put("MaxHeartbeatsPerSecond", settings.heartbeats().maxPerSecond());
        all.put("JobDefaultPriority", settings.jobs().defaultPriority());
        all.put("JobMaxPriority", settings.jobs().maxPriority());
        all.put("JobMaxCount", settings.jobs().maxCount());
        all.put("JobTrackedVersions", settings.jobs().trackedVersions());
        all.put("JobGCInterval", Durations.format(settings.retention().interval()));
        all.put("JobGCThreshold", Durations.format(settings.retention().jobs()));
        all.put("EvalGCThreshold", Durations.format(settings.retention().evaluations()));
        all.put("BatchEvalGCThreshold", Durations.format(settings.retention().batchEvaluations()));
        all.put("DeploymentGCThreshold", Durations.format(settings.retention().deployments()));
        all.put("NodeGCThreshold", Durations.format(settings.retention().nodes()));
        return all;
    }

    private static Map<String, Object> client(ClientSection client) {
        NodeConfig node = client.node();
        var all = new TreeMap<String, Object>();
        all.put("Enabled", true);
        all.put("Servers", client.servers());
        all.put("StateDir", node.stateFolder().toString());
        all.put("AllocDir", node.allocFolder().toString());
        all.put("CommonPluginDir", node.commonPluginFolder().toString());
        all.put("NodeClass", node.nodeClass());
        all.put("NodePool", node.nodePool());
        all.put("NodeMaxAllocs", node.capacity().maxAllocations());
        all.put("Meta", node.meta());
        all.put("Options", node.options());
        all.put("CpuCompute", node.capacity().cpuMhz());
        all.put("MemoryMB", node.capacity().memoryMb());
        all.put("NetworkInterface", node.networking().device());
        all.put("HostNetworks", node.networking().hostNetworks());
        all.put("MinDynamicPort", node.networking().minDynamicPort());
        all.put("MaxDynamicPort", node.networking().maxDynamicPort());
        all.put("MaxKillTimeout", Durations.format(node.maxKillTimeout()));
        all.put("CgroupParent", node.cgroupParent());
        all.put("GCInterval", node.collecting().interval());
        all.put("GCMaxAllocs", node.collecting().maxAllocations());
        all.put("GCDiskUsageThreshold", node.collecting().diskPercent());
        all.put("GCInodeUsageThreshold", node.collecting().inodePercent());
        return all;
    }
}
