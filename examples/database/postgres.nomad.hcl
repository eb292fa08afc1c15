# PostgreSQL in Docker, with its files on a host volume and its password in a variable.
#
#   ./caravan volume create examples/database/data.volume.hcl
#   ./caravan var put nomad/jobs/postgres password=secret
#   ./caravan job run examples/database/postgres.nomad.hcl

job "postgres" {
  group "db" {
    volume "data" {
      type            = "host"
      source          = "database"
      access_mode     = "single-node-single-writer"
      attachment_mode = "file-system"
    }

    network {
      port "sql" {
        to = 5432
      }
    }

    service {
      name     = "postgres"
      provider = "nomad"
      port     = "sql"

      check {
        type     = "tcp"
        interval = "10s"
        timeout  = "2s"
      }
    }

    task "postgres" {
      driver       = "docker"
      kill_signal  = "SIGINT"
      kill_timeout = "30s"

      config {
        image = "postgres:17"
        ports = ["sql"]
      }

      volume_mount {
        volume      = "data"
        destination = "/var/lib/postgresql/data"
      }

      template {
        destination = "secrets/env"
        env         = true
        data        = <<-ENV
          POSTGRES_PASSWORD={{ with nomadVar "nomad/jobs/postgres" }}{{ .password.Value | toJSON }}{{ end }}
        ENV
      }

      resources {
        cpu    = 500
        memory = 512
      }
    }
  }
}
