# A folder on one node, which outlives the database's allocations.

type      = "host"
name      = "database"
plugin_id = "mkdir"

capability {
  access_mode     = "single-node-single-writer"
  attachment_mode = "file-system"
}
