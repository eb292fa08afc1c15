# Keeps two days of hourly snapshots.
#
#   ./caravan operator snapshot agent examples/operations/snapshot-agent.hcl

snapshot {
  interval = "1h"
  retain   = 48
}

local_storage {
  path = "snapshots"
}
