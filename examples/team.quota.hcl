# A quota for a team's namespaces.
#
#   ./caravan quota apply examples/team.quota.hcl
#   ./caravan namespace apply -quota team web

name        = "team"
description = "What the team's namespaces may use together"

limit {
  region = "global"

  region_limit {
    cpu    = 4000
    memory = 8192

    node_pool "default" {
      memory = 4096
    }

    storage {
      variables    = 10
      host_volumes = "100 GiB"
    }
  }
}
