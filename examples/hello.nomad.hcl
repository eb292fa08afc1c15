# A small web service that needs no Docker and no root, only the Perl that comes with the system.
#
#   ./caravan agent -dev -job examples/hello.nomad.hcl

job "hello" {
  group "web" {
    network {
      port "http" {}
    }

    service {
      name     = "hello"
      provider = "nomad"
      port     = "http"

      check {
        type     = "http"
        path     = "/"
        interval = "5s"
        timeout  = "2s"
      }
    }

    task "server" {
      driver = "raw_exec"

      config {
        command = "perl"
        args    = ["local/server.pl"]
      }

      template {
        destination = "local/server.pl"
        data        = <<-PERL
          use IO::Socket::INET;
          $SIG{PIPE} = "IGNORE";
          $| = 1;
          my $server = IO::Socket::INET->new(LocalAddr => $ENV{NOMAD_ADDR_http}, Listen => 16, ReuseAddr => 1) or die $!;
          print "listening on $ENV{NOMAD_ADDR_http}\n";
          while (my $client = $server->accept) {
            next if fork;
            while (<$client>) { last if /^\r?$/ }
            print $client "HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\nHello from $ENV{NOMAD_ALLOC_NAME}\n";
            exit;
          } continue {
            1 while waitpid(-1, 1) > 0;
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
