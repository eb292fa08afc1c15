package dev.caravan.model.view;

import java.util.List;

/**
 * What keeps a cluster from logging in to Vault by workload identity. Every node can, and servers hand out no tokens, so
 * only jobs are ever listed.
 */
public record VaultReadiness(
        List<JobStub> jobsWithoutVaultIdentity, List<String> outdatedNodes, List<String> vaultTokens) {}
