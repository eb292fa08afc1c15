package dev.caravan.cli.tls;

import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Text;
import dev.caravan.tls.KeyedChain;
import dev.caravan.tls.Names;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

final class CertCreate extends CreateCommand {
    private static final int DEFAULT_DAYS = 365;

    private final Option<Boolean> server =
            options.flag("server", "For a server, which may read all of the cluster's secrets.");
    private final Option<Boolean> client = options.flag("client", "For a client, which runs tasks.");
    private final Option<Boolean> cli = options.flag("cli", "For a user of the CLI or the API.");
    private final Option<String> region = options.text("region", "name", "The holder's region; global by default.");
    private final Option<String> domain = options.text("domain", "name", "The cluster's domain; nomad by default.");
    private final Option<String> caFile =
            options.text("ca", "file", "The authority's certificate; DOMAIN-agent-ca.pem by default.");
    private final Option<String> caKeyFile =
            options.text("key", "file", "The authority's key; DOMAIN-agent-ca-key.pem by default.");
    private final Option<List<String>> moreHosts =
            options.repeated("additional-dnsname", "name", "A host name besides localhost.");
    private final Option<List<String>> moreAddresses =
            options.repeated("additional-ipaddress", "address", "An IP address besides 127.0.0.1.");

    CertCreate(Terminal terminal) {
        super(
                terminal,
                DEFAULT_DAYS,
                "Issues a certificate for one role, as REGION-ROLE-nomad.pem and REGION-ROLE-nomad-key.pem in this folder.");
    }

    @Override
    protected int execute(List<String> arguments) {
        if (Stream.of(server, client, cli).filter(Option::get).count() != 1)
            throw new UsageException("Give exactly one of -server, -client and -cli");
        String role = server.get() ? "server" : client.get() ? "client" : "cli";
        String ownRegion = hostName(region.orElse("global"));
        String ownDomain = hostName(domain.orElse("nomad"));
        // Agents look for the name under "nomad", whatever the domain is.
        Stream<String> hosts =
                Stream.of(role + "." + ownRegion + "." + ownDomain, Names.ofRole(role, ownRegion), "localhost");
        var names = new Names(
                Stream.concat(hosts, moreHosts.get().stream().map(String::strip).map(CreateCommand::hostName))
                        .distinct()
                        .toList(),
                Stream.concat(
                                cli.get() ? Stream.empty() : Stream.of("127.0.0.1"),
                                moreAddresses.get().stream().map(CertCreate::address))
                        .distinct()
                        .toList());
        Path ca = Path.of(caFile.orElse(ownDomain + "-agent-ca.pem"));
        Path caKey = Path.of(caKeyFile.orElse(ownDomain + "-agent-ca-key.pem"));
        create(
                server.get() ? "Server" : client.get() ? "Client" : "CLI",
                ownRegion + "-" + role + "-" + ownDomain,
                days -> {
                    KeyedChain authority = KeyedChain.read(ca, caKey);
                    if (authority.certificate().getBasicConstraints() < 0)
                        throw new IOException(Text.quote(ca) + " is not an authority's certificate");
                    return Certificates.issue(authority, names, days);
                });
        if (server.get())
            terminal.println(
                    "==> Its holder can join as a server and read every secret. Guard it like the authority's key.");
        return 0;
    }

    private static String address(String text) {
        try {
            return InetAddress.ofLiteral(text.strip()).getHostAddress();
        } catch (IllegalArgumentException _) {
            throw new UsageException(Text.quote(text) + " is not an IP address");
        }
    }
}
