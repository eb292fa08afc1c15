# Two copies of a service that answers with its version. A new version starts as one canary, which
# the proxy beside this file sends only requests for /canary, until it is promoted.
#
#   ./caravan agent -dev -job examples/canary-proxy/app.nomad.hcl -job examples/canary-proxy/proxy.nomad.hcl
#   ./caravan job run -detach -var version=2 examples/canary-proxy/app.nomad.hcl
#   ./caravan job promote app

variable "version" {
  type    = string
  default = "1"
}

job "app" {
  group "web" {
    count = 2

    update {
      canary           = 1
      min_healthy_time = "1s"
      auto_revert      = true
    }

    network {
      port "http" {}
    }

    # Gives the proxy time to hear that a copy is going, before it goes.
    shutdown_delay = "1s"

    service {
      name        = "app"
      provider    = "nomad"
      port        = "http"
      tags        = ["live"]
      canary_tags = ["canary"]

      check {
        type     = "tcp"
        interval = "1s"
        timeout  = "1s"
      }
    }

    task "server" {
      driver = "raw_exec"

      config {
        command = "perl"
        args    = ["local/server.pl"]
      }

      env {
        VERSION = var.version
      }

      template {
        destination = "local/server.pl"
        data        = <<-PERL
          use IO::Socket::INET;
          $SIG{PIPE} = "IGNORE";
          my $server = IO::Socket::INET->new(LocalAddr => $ENV{NOMAD_ADDR_http}, Listen => 16, ReuseAddr => 1) or die $!;
          while (my $client = $server->accept) {
            while (<$client>) { last if /^\r?$/ }
            print $client "HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\nversion $ENV{VERSION}\n";
            close $client;
          }
        PERL
      }

      resources {
        cpu    = 50
        memory = 32
      }
    }
  }
}
