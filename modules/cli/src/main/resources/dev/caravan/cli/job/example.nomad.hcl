# A job says what should run. Try "caravan job plan" on this file to see what
# would change, and "caravan job run" to make it so.
job "example" {
  # A service runs until it is stopped. The other types are "batch", which runs
  # to its end, and "system" and "sysbatch", which run once on every node.
  type = "service"

  # How a new version replaces the old: one allocation at a time, each healthy
  # for ten seconds before the next. With canary = 1, one is tried first.
  update {
    max_parallel     = 1
    min_healthy_time = "10s"
    healthy_deadline = "3m"
  }

  # The tasks of a group are placed together, as one allocation.
  group "cache" {
    count = 1

    # The scheduler picks a free port on the node, and maps it to the task's.
    network {
      port "db" {
        to = 6379
      }
    }

    # Lists the address for "caravan service info" and for templates.
    service {
      name     = "redis-cache"
      provider = "nomad"
      port     = "db"
    }

    # A task that exits is restarted in place. After that, its allocation fails
    # and is placed anew.
    restart {
      attempts = 2
      interval = "30m"
      delay    = "15s"
      mode     = "fail"
    }

    task "redis" {
      # The driver decides what the config block may hold.
      driver = "docker"

      config {
        image = "redis:7"
        ports = ["db"]
      }

      # What the task reserves on its node, in MHz and MiB.
      resources {
        cpu    = 500
        memory = 256
      }
    }
  }
}
