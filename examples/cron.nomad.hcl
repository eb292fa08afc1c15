# Reports the fullest file system every five minutes, never twice at once, and keeps the last twelve results.
#
#   ./caravan agent -dev -job examples/cron.nomad.hcl
#   ./caravan job periodic force disk-report
#   ./caravan job status disk-report

job "disk-report" {
  type = "batch"

  periodic {
    crons            = ["*/5 * * * *"]
    time_zone        = "Europe/Berlin"
    prohibit_overlap = true
    keep_runs        = 12
  }

  group "report" {
    max_run_duration = "1m"

    task "df" {
      driver = "raw_exec"

      config {
        command = "/bin/sh"
        args    = ["-c", "df -P | sort -nk5 | tail -1"]
      }

      resources {
        cpu    = 50
        memory = 32
      }
    }
  }
}
