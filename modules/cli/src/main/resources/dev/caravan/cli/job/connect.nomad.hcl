# Two groups that talk through Consul's service mesh. This needs Consul and the
# CNI plugins on the nodes.
job "example" {
  group "cache" {
    # In bridge mode the group has a network of its own, which only its proxy opens.
    network {
      mode = "bridge"
    }

    service {
      name = "redis-cache"
      port = "6379"

      # Adds the proxy, as a further task.
      connect {
        sidecar_service {}
      }
    }

    task "redis" {
      driver = "docker"

      config {
        image = "redis:7"
      }
    }
  }

  group "client" {
    network {
      mode = "bridge"
    }

    service {
      name = "redis-client"

      connect {
        sidecar_service {
          proxy {
            # The cache appears at this port of the group's own loopback address.
            upstreams {
              destination_name = "redis-cache"
              local_bind_port  = 6379
            }
          }
        }
      }
    }

    task "ping" {
      driver = "docker"

      config {
        image   = "redis:7"
        command = "redis-cli"
        args    = ["-r", "-1", "-i", "5", "ping"]
      }
    }
  }
}
