# A job that starts only once the job "hello" is healthy.
#
#   ./caravan job run examples/after.nomad.hcl    # waits
#   ./caravan job run examples/hello.nomad.hcl    # lets it go

job "announce" {
  type = "batch"

  after "hello" {
    status  = "healthy"
    timeout = "10m"
  }

  group "announce" {
    task "echo" {
      driver = "raw_exec"

      config {
        command = "echo"
        args    = ["hello is up"]
      }

      resources {
        cpu    = 20
        memory = 16
      }
    }
  }
}
