package dev.caravan.node;

import dev.caravan.model.Id;
import dev.caravan.model.admission.Admission;
import dev.caravan.model.alloc.AllocMetric;
import dev.caravan.model.alloc.AllocReport;
import dev.caravan.model.alloc.AllocatedPort;
import dev.caravan.model.alloc.AllocatedResources;
import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.alloc.Intent;
import dev.caravan.model.alloc.Lineage;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Task;
import dev.caravan.model.version.JobSpec;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;

/** Builds admitted jobs and their allocations from fragments of JSON, in which ' stands for a double quote. */
public final class TestJobs {
    private TestJobs() {}

    /** A raw_exec task that runs a shell script. {@code more} is further members, each followed by a comma. */
    public static String task(String name, String script, String more) {
        String encoded = JsonCodec.writeString(script).replace("'", "\\u0027");
        return "{%s 'Name': '%s', 'Driver': 'raw_exec', 'Config': {'command': '/bin/sh', 'args': ['-c', %s]}}"
                .formatted(more, name, encoded);
    }

    public static String hook(String hook, boolean sidecar) {
        return "'Lifecycle': {'Hook': '%s', 'Sidecar': %s},".formatted(hook, sidecar);
    }

    public static Job job(String type, String groupMembers, String... tasks) {
        String json = "{'ID': 'j', 'Type': '%s', 'TaskGroups': [{%s 'Name': 'g', 'Tasks': [%s]}]}"
                .formatted(type, groupMembers, String.join(",", tasks));
        return Admission.admit(JsonCodec.read(Job.class, json.replace('\'', '"')));
    }

    /** Each port is labelled "http". */
    public static Allocation allocation(Job job, int... ports) {
        var shares = new TreeMap<String, AllocatedResources.TaskShare>();
        for (Task task : job.taskGroups().getFirst().tasks())
            shares.put(task.name(), new AllocatedResources.TaskShare(100, List.of(), 64, 0));
        List<AllocatedPort> given = Arrays.stream(ports)
                .mapToObj(port -> new AllocatedPort("http", port, 0, "127.0.0.1", "default", false, "", false))
                .toList();
        Id id = Id.parse(UUID.randomUUID().toString());
        return new Allocation(
                id,
                new JobSpec(job, 0, 1, 1, Instant.EPOCH),
                "g",
                0,
                id,
                "node",
                new AllocatedResources(shares, 100, 64, 10, given),
                0,
                new Allocation.Origin(id, JsonCodec.read(AllocMetric.class, "{}"), 1, Instant.EPOCH),
                Lineage.NONE,
                Intent.RUN,
                AllocReport.PENDING,
                null,
                null,
                List.of(),
                List.of(),
                1,
                1,
                Instant.EPOCH);
    }
}
