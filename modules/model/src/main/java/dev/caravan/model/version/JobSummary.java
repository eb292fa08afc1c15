package dev.caravan.model.version;

import dev.caravan.model.JobKey;
import dev.caravan.model.alloc.ClientStatus;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Map;

/** How many of a job's allocations, and of its child jobs, are in each state. */
@RecordBuilder
public record JobSummary(
        String jobId,
        String namespace,
        Map<String, Group> summary,
        Children children,
        long createIndex,
        long modifyIndex)
        implements JobSummaryBuilder.With {

    public JobKey key() {
        return new JobKey(namespace, jobId);
    }

    /** @param queued how many the latest evaluation could not place */
    public record Group(int queued, int starting, int running, int complete, int failed, int lost, int unknown) {
        public static final Group EMPTY = new Group(0, 0, 0, 0, 0, 0, 0);

        public Group withQueued(int count) {
            return new Group(count, starting, running, complete, failed, lost, unknown);
        }

        public Group plus(ClientStatus status, int count) {
            return new Group(
                    queued,
                    starting + (status == ClientStatus.PENDING ? count : 0),
                    running + (status == ClientStatus.RUNNING ? count : 0),
                    complete + (status == ClientStatus.COMPLETE ? count : 0),
                    failed + (status == ClientStatus.FAILED ? count : 0),
                    lost + (status == ClientStatus.LOST ? count : 0),
                    unknown + (status == ClientStatus.UNKNOWN ? count : 0));
        }
    }

    public record Children(int pending, int running, int dead) {
        public static final Children NONE = new Children(0, 0, 0);

        public Children plus(JobStatus status, int count) {
            return switch (status) {
                case PENDING -> new Children(pending + count, running, dead);
                case RUNNING -> new Children(pending, running + count, dead);
                case DEAD -> new Children(pending, running, dead + count);
            };
        }
    }
}
