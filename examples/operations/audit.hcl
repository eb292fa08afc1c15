# Logs every request but those of monitoring, to audit/audit.log in data_dir.
#
#   ./caravan agent -dev -data-dir /tmp/caravan -config examples/operations/audit.hcl

audit {
  enabled = true

  sink "file" {
    type               = "file"
    format             = "json"
    delivery_guarantee = "enforced"
    rotate_bytes       = 100000000
    rotate_max_files   = 30
  }

  filter "monitoring" {
    type       = "HTTPEvent"
    endpoints  = ["/v1/metrics", "/v1/agent/health"]
    stages     = ["*"]
    operations = ["GET"]
  }
}
