client {
  service_dns {
    port = 8653
  }
}
