package dev.caravan.node.environment;

import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.connect.Upstream;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.text.HostPort;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The {@code NOMAD_*} variables that describe an allocation, and one task of it. */
final class NomadVariables {
    private static final Pattern UNFIT = Pattern.compile("[^a-zA-Z0-9_.]");

    private final Map<String, String> variables = new HashMap<>();

    NomadVariables(Allocation allocation, String region, String datacenter, AllocFolder folder) {
        Job job = allocation.job();
        put("ALLOC_ID", allocation.id());
        put("SHORT_ALLOC_ID", allocation.id().shortForm());
        put("ALLOC_NAME", allocation.name());
        put("ALLOC_INDEX", allocation.index());
        put("ALLOC_DIR", folder.shared());
        put("JOB_ID", job.id());
        put("JOB_NAME", job.name());
        if (!job.parentId().isEmpty()) put("JOB_PARENT_ID", job.parentId());
        put("GROUP_NAME", allocation.taskGroup());
        put("NAMESPACE", job.namespace());
        put("REGION", region);
        put("DC", datacenter);
        for (AllocatedPort port : allocation.resources().ports()) {
            if (!port.task().isEmpty()) continue;
            putPort(port.label(), port);
            AllocReport.NetworkStatus own = allocation.report().networkStatus();
            if (own != null && !own.address().isEmpty()) putOwnAddress(port, own);
        }
        allocation.group().services().stream()
                .flatMap(service -> service.sidecarProxy().stream())
                .flatMap(proxy -> proxy.upstreams().stream())
                .forEach(this::putUpstream);
    }

    private void putUpstream(Upstream upstream) {
        String host = upstream.localBindAddress().isEmpty() ? "127.0.0.1" : upstream.localBindAddress();
        put("UPSTREAM_IP_" + upstream.destinationName(), host);
        put("UPSTREAM_PORT_" + upstream.destinationName(), upstream.localBindPort());
        put("UPSTREAM_ADDR_" + upstream.destinationName(), HostPort.text(host, upstream.localBindPort()));
    }

    /** Labels and meta keys may hold characters that a shell's variable cannot. */
    static String fit(String name) {
        return UNFIT.matcher(name).replaceAll("_");
    }

    void describe(Task task, AllocatedResources resources, AllocFolder folder) {
        put("TASK_NAME", task.name());
        put("TASK_DIR", folder.local(task.name()));
        put("SECRETS_DIR", folder.secrets(task.name()));
        AllocatedResources.TaskShare share = resources.tasks().get(task.name());
        if (share != null) {
            put("CPU_LIMIT", share.cpuMhz());
            put("MEMORY_LIMIT", share.memoryMb());
            if (share.memoryMaxMb() > 0) put("MEMORY_MAX_LIMIT", share.memoryMaxMb());
            if (!share.cores().isEmpty()) put("CPU_CORES", ranges(share.cores()));
        }
        for (AllocatedPort port : resources.ports()) {
            if (port.task().equals(task.name())) putPort(port.label(), port);
            else if (!port.task().isEmpty()) putPort(port.task() + "_" + port.label(), port);
        }
    }

    void useIsolatedFolders() {
        put("ALLOC_DIR", "/alloc");
        put("TASK_DIR", "/local");
        put("SECRETS_DIR", "/secrets");
    }

    void putMeta(String key, String value) {
        variables.putIfAbsent(fit("NOMAD_META_" + key.toUpperCase(Locale.ROOT)), value);
        put("META_" + key, value);
    }

    Map<String, String> toMap() {
        return variables;
    }

    private void putOwnAddress(AllocatedPort port, AllocReport.NetworkStatus own) {
        put("ALLOC_INTERFACE_" + port.label(), own.interfaceName());
        put("ALLOC_IP_" + port.label(), own.address());
        put("ALLOC_ADDR_" + port.label(), HostPort.text(own.address(), port.inside()));
    }

    private void putPort(String label, AllocatedPort port) {
        String address = HostPort.text(port.hostIp(), port.value());
        int inside = port.inside();
        put("IP_" + label, port.hostIp());
        put("PORT_" + label, inside);
        put("ADDR_" + label, address);
        put("HOST_IP_" + label, port.hostIp());
        put("HOST_PORT_" + label, port.value());
        put("HOST_ADDR_" + label, address);
        put("ALLOC_PORT_" + label, inside);
    }

    private void put(String name, Object value) {
        variables.put(fit("NOMAD_" + name), value.toString());
    }

    /** In the notation of cpusets, such as "0-2,7". */
    private static String ranges(List<Integer> cores) {
        var set = new BitSet();
        cores.forEach(set::set);
        var text = new StringJoiner(",");
        for (int first = set.nextSetBit(0); first >= 0; first = set.nextSetBit(set.nextClearBit(first))) {
            int last = set.nextClearBit(first) - 1;
            text.add(first == last ? String.valueOf(first) : first + "-" + last);
        }
        return text.toString();
    }
}
