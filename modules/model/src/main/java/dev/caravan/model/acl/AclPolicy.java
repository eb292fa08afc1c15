package dev.caravan.model.acl;

import dev.caravan.model.Bytes;
import dev.caravan.model.Digest;
import dev.caravan.model.codec.Computed;
import dev.caravan.model.codec.Json;
import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Rules under a name, by which tokens and roles refer to them.
 *
 * @param rules HCL or JSON, as written
 * @param jobAcl the workloads whose identities have it, if any do
 */
@RecordBuilder
public record AclPolicy(
        String name,
        String description,
        String rules,
        @Json("JobACL") @Nullable JobAcl jobAcl,
        long createIndex,
        long modifyIndex)
        implements AclPolicyBuilder.With {
    /** The policy of requests that bring no token. */
    public static final String ANONYMOUS = "anonymous";

    /** Each field narrows the one before, and an empty one stands for all. */
    public record JobAcl(String namespace, String jobId, String group, String task) {
        boolean includes(Claims.OfWorkload workload) {
            return namespace.equals(workload.namespace())
                    && (jobId.isEmpty() || jobId.equals(workload.job()))
                    && (group.isEmpty() || group.equals(workload.group()))
                    && (task.isEmpty() || task.equals(workload.task()));
        }
    }

    public boolean isAttachedTo(Claims.OfWorkload workload) {
        return jobAcl != null && jobAcl.includes(workload);
    }

    @Computed
    public Bytes hash() {
        return Digest.of(name, description, rules, jobAcl);
    }
}
