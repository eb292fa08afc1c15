package dev.caravan.cli.tls;

import dev.caravan.cli.command.Command;
import dev.caravan.cli.output.CommandException;
import dev.caravan.cli.output.Fields;
import dev.caravan.cli.output.Terminal;
import dev.caravan.cli.output.Times;
import dev.caravan.tls.Names;
import dev.caravan.tls.Pem;
import java.io.IOException;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;

final class CertificateInfo extends Command {
    private final boolean ofAuthority;

    CertificateInfo(Terminal terminal, boolean ofAuthority) {
        super(terminal, "<file>", "Shows whom a certificate in a PEM file names, who issued it, and when it expires.");
        this.ofAuthority = ofAuthority;
    }

    @Override
    protected int execute(List<String> arguments) {
        try {
            X509Certificate certificate =
                    Pem.certificates(Path.of(arguments.getFirst())).getFirst();
            Names names = Names.of(certificate);
            terminal.println(new Fields()
                    .add("Serial Number", certificate.getSerialNumber().toString())
                    .add("Issuer CN", Certificates.issuerCommonName(certificate))
                    .add(
                            "Common Name",
                            certificate.getSubjectX500Principal().getName("RFC2253", Map.of("2.5.4.17", "POSTALCODE")))
                    .add("Expiry Date", Times.format(certificate.getNotAfter().toInstant()))
                    .addIf(ofAuthority, "Permitted DNS Domains", listed(Certificates.permittedDomains(certificate)))
                    .addIf(!ofAuthority, "DNS Names", listed(names.hosts()))
                    .addIf(!ofAuthority, "IP Addresses", listed(names.addresses())));
            return 0;
        } catch (IOException e) {
            throw CommandException.cannot("show the certificate", e);
        }
    }

    private static String listed(List<String> names) {
        return "[" + String.join(" ", names) + "]";
    }
}
