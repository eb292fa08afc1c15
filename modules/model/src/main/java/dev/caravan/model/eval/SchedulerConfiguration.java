package dev.caravan.model.eval;

import static java.util.Objects.requireNonNullElse;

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

    /** For one read from JSON, which may leave out the algorithm and the preemption settings. */
    public SchedulerConfiguration withDefaults() {
        return with().schedulerAlgorithm(requireNonNullElse(schedulerAlgorithm, Algorithm.BINPACK))
                .preemptionConfig(requireNonNullElse(preemptionConfig, new Preemption(false, false, false, false)))
                .build();
    }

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
