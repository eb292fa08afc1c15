package dev.caravan.drivers.docker;

import dev.caravan.drivers.TaskOrigin;
import dev.caravan.model.Glob;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The labels that tell whose a container is. Log shippers and dashboards look for those under Nomad's prefix. */
final class Labels {
    /** The folder of the driver that made it, which tells it from the containers of other agents. */
    static final String OWNER = "dev.caravan.owner";
    /** The name under which {@link Ledger} knows it. */
    static final String ENTRY = "dev.caravan.entry";

    private static final String PREFIX = "com.hashicorp.nomad.";

    private Labels() {}

    /** {@code wanted} holds the operator's globs for labels beyond the allocation's ID. */
    static Map<String, String> of(TaskOrigin origin, List<String> wanted, Ledger ledger, String entry) {
        var labels = new TreeMap<String, String>();
        Map.of(
                        "job_name", origin.jobName(),
                        "job_id", origin.jobId(),
                        "parent_job_id", origin.parentJobId(),
                        "task_group_name", origin.groupName(),
                        "task_name", origin.taskName(),
                        "namespace", origin.namespace(),
                        "node_name", origin.nodeName(),
                        "node_id", origin.nodeId())
                .forEach((name, value) -> {
                    if (!value.isEmpty() && Glob.matchesAny(wanted, name)) labels.put(PREFIX + name, value);
                });
        labels.put(PREFIX + "alloc_id", origin.allocationId());
        labels.put(OWNER, ledger.folder().toString());
        labels.put(ENTRY, entry);
        return labels;
    }
}
