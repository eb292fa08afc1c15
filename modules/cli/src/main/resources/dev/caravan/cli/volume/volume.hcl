# Create it with `caravan volume create volume.hcl`.
type      = "host"
name      = "database"
namespace = "default"

# The built-in plugin, which makes a folder on a node.
plugin_id = "mkdir"

capability {
  access_mode     = "single-node-writer"
  attachment_mode = "file-system"
}

parameters = {
  mode = "0755"
}
