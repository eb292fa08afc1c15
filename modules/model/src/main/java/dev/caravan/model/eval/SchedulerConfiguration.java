package dev.caravan.model.eval;

import dev.caravan.model.job.JobType;
import io.soabase.recordbuilder.core.RecordBuilder;

/** The scheduler's settings for the whole cluster. */
@RecordBuilder
public record SchedulerConfiguration(
        Algorithm schedulerAlgorithm,
        Preemption preemptionConfig,
        boolean memoryOversubscriptionEnabled,
        boolean rejectJobRegistration,
        boolean pauseEvalBroker,
        long createIndex,
        long modifyIndex)
        implements SchedulerConfigurationBuilder.With {
    public static final SchedulerConfiguration DEFAULT = new SchedulerConfiguration(
            Algorithm.BINPACK, new Preemption(true, false, false, false), false, false, false, 0, 0);

    public enum Algorithm {
        BINPACK,
        SPREAD
    }

    /** Which kinds of job may evict less important work. */
    public record Preemption(
            boolean systemSchedulerEnabled,
            boolean sysBatchSchedulerEnabled,
            boolean batchSchedulerEnabled,
            boolean serviceSchedulerEnabled) {

        public boolean allows(JobType type) {
            return switch (type) {
                case SYSTEM -> systemSchedulerEnabled;
                case SYSBATCH -> sysBatchSchedulerEnabled;
                case BATCH -> batchSchedulerEnabled;
                case SERVICE -> serviceSchedulerEnabled;
            };
        }
    }
}
