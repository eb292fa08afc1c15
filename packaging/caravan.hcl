# A cluster of one machine, which only that machine can reach. Every .hcl and .json file in this folder is read.
#
# Without ACLs, any local user can run anything as root through the API. Read docs/security.md in
# /usr/share/doc/caravan before you share the machine or listen on another address.

data_dir  = "/var/lib/caravan"
bind_addr = "127.0.0.1"

advertise {
  http = "127.0.0.1"
  rpc  = "127.0.0.1"
  serf = "127.0.0.1"
}

server {
  enabled          = true
  bootstrap_expect = 1
}

client {
  enabled = true
}

# Tasks with no isolation, such as that of examples/hello.nomad.hcl.
# plugin "raw_exec" {
#   config {
#     enabled = true
#   }
# }
