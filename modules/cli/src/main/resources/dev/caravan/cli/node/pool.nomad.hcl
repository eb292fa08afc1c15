# Create the pool with "caravan node pool apply". Nodes join it with node_pool in
# their client block, and jobs ask for it with node_pool in theirs.
node_pool "example" {
  description = "An example pool"

  meta {
    owner = "platform"
  }

  # Settings that differ from the cluster's for the jobs in this pool.
  # scheduler_config {
  #   scheduler_algorithm             = "spread"
  #   memory_oversubscription_enabled = true
  # }
}
