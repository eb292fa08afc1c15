package dev.caravan.server.identity;

import static java.util.Objects.requireNonNull;

import dev.caravan.model.alloc.Allocation;
import dev.caravan.model.identity.Subject;
import dev.caravan.model.job.Consul;
import dev.caravan.model.job.Identity;
import dev.caravan.model.job.Job;
import dev.caravan.model.job.Service;
import dev.caravan.model.job.Task;
import dev.caravan.model.job.Vault;
import dev.caravan.model.node.NodeProfile;
import dev.caravan.state.Refusal;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a token says of a task or a service, under the names that Vault's roles and Consul's binding rules expect.
 *
 * @param subject the token's {@code sub}
 */
record WorkloadClaims(Identity identity, String subject, Map<String, Object> claims) {
    static final String ALLOCATION = "nomad_allocation_id";
    static final String TASK = "nomad_task";

    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\w.]+)}");

    /** @param vaultClaims see {@link IdentitySettings} */
    static WorkloadClaims ofTask(
            Allocation allocation,
            Subject.OfTask wanted,
            NodeProfile node,
            String region,
            Map<String, String> vaultClaims) {
        Task task = allocation.group().task(wanted.task()).orElseThrow(() -> Refusal.notFound("task"));
        Identity identity = task.allIdentities()
                .filter(each -> each.name().equals(wanted.identity()))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("identity"));
        WorkloadClaims made = of(allocation, region, task.name(), identity);
        made.claims.put(TASK, task.name());
        Consul consul =
                task.consul() != null ? task.consul() : allocation.group().consul();
        if (consul != null && identity.name().startsWith("consul"))
            made.putIfSet("consul_namespace", consul.namespace());
        Vault vault = task.vault();
        if (vault != null && identity.name().startsWith(Vault.IDENTITY_PREFIX)) {
            made.putIfSet("vault_namespace", vault.namespace());
            made.putIfSet("vault_role", vault.role());
            if (!vaultClaims.isEmpty())
                made.claims.put("extra_claims", filled(vaultClaims, references(allocation, task, vault, node, region)));
        }
        return made;
    }

    static WorkloadClaims ofService(Allocation allocation, Subject.OfService wanted, String region) {
        Service service = allocation.group().allServices().stream()
                .filter(each ->
                        each.identity() != null && each.identity().name().equals(wanted.identity()))
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("identity"));
        WorkloadClaims made = of(allocation, region, service.name(), requireNonNull(service.identity()));
        made.claims.put("nomad_service", service.name());
        Consul consul = allocation
                .group()
                .task(service.taskName())
                .map(Task::consul)
                .orElse(allocation.group().consul());
        if (consul != null) made.putIfSet("consul_namespace", consul.namespace());
        return made;
    }

    private static WorkloadClaims of(Allocation allocation, String region, String workload, Identity identity) {
        Job job = allocation.job();
        return new WorkloadClaims(
                identity,
                String.join(
                        ":",
                        region,
                        job.namespace(),
                        job.familyId(),
                        allocation.taskGroup(),
                        workload,
                        identity.name()),
                new TreeMap<>(Map.of(
                        "nomad_namespace",
                        job.namespace(),
                        "nomad_job_id",
                        job.familyId(),
                        ALLOCATION,
                        allocation.id().toString())));
    }

    private void putIfSet(String name, String value) {
        if (!value.isEmpty()) claims.put(name, value);
    }

    private static Map<String, String> references(
            Allocation allocation, Task task, Vault vault, NodeProfile node, String region) {
        return Map.ofEntries(
                Map.entry("job.region", region),
                Map.entry("job.namespace", allocation.job().namespace()),
                Map.entry("job.id", allocation.job().familyId()),
                Map.entry("job.node_pool", allocation.job().nodePool()),
                Map.entry("group.name", allocation.taskGroup()),
                Map.entry("alloc.id", allocation.id().toString()),
                Map.entry("task.name", task.name()),
                Map.entry("node.id", node.id().toString()),
                Map.entry("node.datacenter", node.datacenter()),
                Map.entry("node.pool", node.nodePool()),
                Map.entry("node.class", node.nodeClass()),
                Map.entry("vault.cluster", vault.cluster()),
                Map.entry("vault.namespace", vault.namespace()),
                Map.entry("vault.role", vault.role()));
    }

    private static Map<String, String> filled(Map<String, String> claims, Map<String, String> references) {
        var filled = new TreeMap<>(claims);
        filled.replaceAll((_, value) -> REFERENCE
                .matcher(value)
                .replaceAll(match -> Matcher.quoteReplacement(references.getOrDefault(match.group(1), match.group()))));
        return filled;
    }
}
