package dev.caravan.cli.tls;

import dev.caravan.cli.command.Option;
import dev.caravan.cli.command.UsageException;
import dev.caravan.cli.output.Terminal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

final class CaCreate extends CreateCommand {
    private static final int DEFAULT_DAYS = 1825;

    private final Option<String> domain =
            options.text("domain", "name", "The cluster's domain, which also names the files; nomad by default.");
    private final Option<Boolean> constrained = options.flag(
            "name-constraint", "Let it issue only for -domain, nomad, localhost and each -additional-domain.");
    private final Option<List<String>> moreDomains =
            options.repeated("additional-domain", "name", "A further domain for -name-constraint.");
    private final Map<String, Option<String>> subject = new LinkedHashMap<>();

    CaCreate(Terminal terminal) {
        super(
                terminal,
                DEFAULT_DAYS,
                "Makes a certificate authority, as nomad-agent-ca.pem and nomad-agent-ca-key.pem in this folder. Whoever has the key can let any machine into the cluster.");
        declare("C", "country");
        declare("ST", "province");
        declare("L", "locality");
        declare("STREET", "street-address");
        declare("POSTALCODE", "postal-code");
        declare("O", "organization");
        declare("OU", "organizational-unit");
        declare("CN", "common-name");
    }

    private void declare(String part, String flag) {
        subject.put(part, options.text(flag, "text", "The " + flag.replace('-', ' ') + " in the authority's name."));
    }

    @Override
    protected int execute(List<String> arguments) {
        String ownDomain = hostName(domain.orElse("nomad"));
        if (!constrained.get() && (!ownDomain.equals("nomad") || moreDomains.isGiven()))
            throw new UsageException("-domain and -additional-domain need -name-constraint");
        Map<String, String> name = new LinkedHashMap<>();
        subject.forEach((part, option) -> {
            if (!option.get().isEmpty()) name.put(part, option.get());
        });
        if (!name.isEmpty() && !name.containsKey("CN"))
            throw new UsageException("An authority with a name of your own needs -common-name");
        List<String> domains = Stream.concat(Stream.of(ownDomain, "localhost", "nomad"), moreDomains.get().stream())
                .map(CreateCommand::hostName)
                .distinct()
                .toList();
        create(
                "CA",
                ownDomain + "-agent-ca",
                days -> Certificates.authority(name, constrained.get() ? domains : List.of(), days));
        return 0;
    }
}
