name        = "default-quota"
description = "What the team's namespaces may use together"

# One block for each region to limit. Zero allows any amount, and -1 none.
limit {
  region = "global"

  region_limit {
    cpu        = 2500 # MHz
    cores      = 0
    memory     = 1000 # MiB
    memory_max = 1000

    storage {
      variables    = 1000 # MiB
      host_volumes = "100 GiB"
    }
  }
}
