package dev.caravan.cli.tls;

import dev.caravan.cli.command.Entry;
import dev.caravan.cli.command.Group;
import dev.caravan.cli.command.Program;
import dev.caravan.cli.output.Terminal;

/** The table of {@code tls}. */
public final class TlsCommands {
    private TlsCommands() {}

    public static Program all(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("ca", "Make or show a certificate authority", t -> ca(t)),
                new Entry("cert", "Make or show the certificate of an agent or a user", t -> cert(t)));
    }

    private static Program ca(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("create", "Make an authority", t -> new CaCreate(t)),
                new Entry("info", "Show an authority", t -> new CertificateInfo(t, true)));
    }

    private static Program cert(Terminal terminal) {
        return new Group(
                terminal,
                new Entry("create", "Issue a certificate", t -> new CertCreate(t)),
                new Entry("info", "Show a certificate", t -> new CertificateInfo(t, false)));
    }
}
