# Three copies that are in DNS while they are healthy, and restart one at a time when their greeting changes.
#
#   ./caravan agent -dev -config examples/healthy-services/agent.hcl -job examples/healthy-services/web.nomad.hcl
#   dig @127.0.0.1 -p 8653 web.default.service.nomad SRV
#   ./caravan var put nomad/jobs/web greeting=Welcome

job "web" {
  group "web" {
    count = 3

    update {
      min_healthy_time = "2s"
    }

    network {
      port "http" {}
    }

    service {
      name     = "web"
      provider = "nomad"
      port     = "http"

      check {
        type     = "http"
        path     = "/"
        interval = "2s"
        timeout  = "1s"
      }
    }

    task "server" {
      driver = "raw_exec"

      config {
        command = "perl"
        args    = ["local/server.pl"]
      }

      template {
        destination         = "local/greeting.env"
        env                 = true
        splay               = "0s"
        change_max_parallel = 1
        data                = <<-ENV
          GREETING={{ if nomadVarExists "nomad/jobs/web" }}{{ (nomadVar "nomad/jobs/web").greeting.Value | toJSON }}{{ else }}Hello{{ end }}
        ENV
      }

      template {
        destination = "local/server.pl"
        data        = <<-PERL
          use IO::Socket::INET;
          $SIG{PIPE} = "IGNORE";
          my $server = IO::Socket::INET->new(LocalAddr => $ENV{NOMAD_ADDR_http}, Listen => 16, ReuseAddr => 1) or die $!;
          while (my $client = $server->accept) {
            while (<$client>) { last if /^\r?$/ }
            print $client "HTTP/1.0 200 OK\r\n\r\n$ENV{GREETING} from $ENV{NOMAD_ALLOC_NAME}\n";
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
