# A service that never has fewer than four copies while it moves. Once another datacenter has a node:
#
#   ./caravan job rebalance -dry-run steady
#   ./caravan job rebalance steady

job "steady" {
  group "web" {
    count = 4

    spread {
      attribute = "${node.datacenter}"
    }

    migrate {
      surge            = 1
      min_healthy_time = "5s"
    }

    task "serve" {
      driver = "raw_exec"

      config {
        command = "sleep"
        args    = ["infinity"]
      }

      resources {
        cpu    = 20
        memory = 16
      }
    }
  }
}
