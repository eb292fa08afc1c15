client {
  enabled           = true
  servers           = ["127.0.0.1", "127.0.0.2", "127.0.0.3"]
  network_interface = "lo"
}

plugin "raw_exec" {
  config {
    enabled = true
  }
}
