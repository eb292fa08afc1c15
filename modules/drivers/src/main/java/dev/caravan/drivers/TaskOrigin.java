package dev.caravan.drivers;

/** Whose task it is, for drivers that name or label what they make. {@code parentJobId} may be empty. */
public record TaskOrigin(
        String allocationId,
        String namespace,
        String jobId,
        String jobName,
        String parentJobId,
        String groupName,
        String taskName,
        String nodeId,
        String nodeName) {}
