# Four workers that are of no use unless all of them run. They are placed together, or wait together.
#
#   ./caravan job run examples/gang.nomad.hcl
#   ./caravan job why training    # if they wait

job "training" {
  type = "batch"
  gang = true

  group "worker" {
    count = 4

    task "train" {
      driver = "raw_exec"

      config {
        command = "sh"
        args    = ["-c", "echo rank $NOMAD_ALLOC_INDEX of 4; sleep 5"]
      }

      resources {
        cpu    = 100
        memory = 64
      }
    }
  }
}
