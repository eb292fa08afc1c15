# A toy proxy for the app beside this file. Its upstreams are a template that follows the service
# catalog, and it reads them again on SIGHUP, as nginx or HAProxy would.

job "proxy" {
  group "edge" {
    network {
      port "http" {}
    }

    service {
      name     = "proxy"
      provider = "nomad"
      port     = "http"
    }

    task "proxy" {
      driver = "raw_exec"

      config {
        command = "perl"
        args    = ["local/proxy.pl"]
      }

      template {
        destination   = "local/upstreams"
        change_mode   = "signal"
        change_signal = "SIGHUP"
        splay         = "0s"
        data          = <<-UPSTREAMS
          {{- range nomadService "app" }}
          {{ index .Tags 0 }} {{ .Address }}:{{ .Port }}
          {{- end }}
        UPSTREAMS
      }

      template {
        destination = "local/proxy.pl"
        data        = <<-PERL
          use IO::Socket::INET;
          my %upstreams;
          sub load {
            %upstreams = ();
            open my $file, "<", "local/upstreams" or die $!;
            while (my $line = <$file>) { push @{ $upstreams{$1} }, $2 if $line =~ /^(\w+) (\S+)/ }
          }
          $SIG{HUP} = \&load;
          $SIG{PIPE} = "IGNORE";
          load();
          my $server = IO::Socket::INET->new(LocalAddr => $ENV{NOMAD_ADDR_http}, Listen => 16, ReuseAddr => 1) or die $!;
          while (1) {
            my $client = $server->accept or next;
            my $request = "";
            while (my $line = <$client>) { $request .= $line; last if $line =~ /^\r?$/ }
            my @choices = @{ $upstreams{ $request =~ m{^\w+ /canary} ? "canary" : "live" } || [] };
            my $upstream = @choices && IO::Socket::INET->new($choices[rand @choices]);
            print $upstream $request if $upstream;
            print $client $upstream ? <$upstream> : "HTTP/1.0 503 No upstream\r\n\r\n";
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
