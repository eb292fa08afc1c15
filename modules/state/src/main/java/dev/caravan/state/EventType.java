package dev.caravan.state;

/** The "Type" of the events that a command causes. As in Nomad, it names the command, not what happened to a row. */
public enum EventType {
    NODE_REGISTRATION("NodeRegistration"),
    NODE_DEREGISTRATION("NodeDeregistration"),
    NODE_ELIGIBILITY("NodeEligibility"),
    NODE_DRAIN("NodeDrain"),
    NODE_EVENT("NodeStreamEvent"),
    NODE_POOL_UPSERTED("NodePoolUpserted"),
    NODE_POOL_DELETED("NodePoolDeleted"),
    JOB_REGISTERED("JobRegistered"),
    JOB_DEREGISTERED("JobDeregistered"),
    JOB_HOLD_UPDATED("JobHoldUpdated"),
    QUOTA_UPSERTED("QuotaSpecUpserted"),
    QUOTA_DELETED("QuotaSpecDeleted"),
    EVALUATION_UPDATED("EvaluationUpdated"),
    PLAN_RESULT("PlanResult"),
    ALLOCATION_UPDATED("AllocationUpdated"),
    ALLOCATION_UPDATE_DESIRED_STATUS("AllocationUpdateDesiredStatus"),
    DEPLOYMENT_STATUS_UPDATE("DeploymentStatusUpdate"),
    DEPLOYMENT_PROMOTION("DeploymentPromotion"),
    DEPLOYMENT_ALLOC_HEALTH("DeploymentAllocHealth"),
    HOST_VOLUME_REGISTERED("HostVolumeRegistered"),
    HOST_VOLUME_DEREGISTERED("HostVolumeDeregistered"),
    SERVICE_REGISTRATION("ServiceRegistration"),
    SERVICE_DEREGISTRATION("ServiceDeregistration"),

    /** Its events are named for what happened to each row, as in "ACLTokenDeleted". */
    ACL_CHANGED(""),
    /** The command causes no events. */
    NONE("");

    private final String label;

    EventType(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
