# Renders two frames at a time, gives up on one that hangs, and remembers the last ten.
#
#   ./caravan agent -dev -job examples/render-queue.nomad.hcl
#   for frame in 1 2 3 4; do ./caravan job dispatch -detach -meta frame=$frame render; done
#   ./caravan job dispatch -wait -meta frame=5 render
#   ./caravan job status render

job "render" {
  type = "batch"

  parameterized {
    meta_required = ["frame"]
    max_running   = 2
    keep_runs     = 10
  }

  group "render" {
    max_run_duration = "1m"

    task "frame" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "sleep 3; echo rendered frame $NOMAD_META_frame"]
      }

      resources {
        cpu    = 50
        memory = 32
      }
    }
  }
}
