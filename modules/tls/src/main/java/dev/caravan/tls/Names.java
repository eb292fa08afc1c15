package dev.caravan.tls;

import static java.util.Objects.requireNonNullElse;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names that a certificate is valid for. Only its alternative names count, and never its subject. */
public record Names(List<String> hosts, List<String> addresses) {
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;
    private static final Pattern SERVER = Pattern.compile("(?i)(?:server|\\*)\\.(.+)\\.nomad");

    public static Names of(X509Certificate certificate) {
        try {
            Collection<List<?>> all = requireNonNullElse(certificate.getSubjectAlternativeNames(), List.of());
            return new Names(ofKind(all, DNS_NAME), ofKind(all, IP_ADDRESS));
        } catch (CertificateParsingException _) {
            return new Names(List.of(), List.of());
        }
    }

    /** The name by which a certificate gives its holder a role ("server", "client" or "cli") in a region. */
    public static String ofRole(String role, String region) {
        return role + "." + region + ".nomad";
    }

    public boolean include(String wanted) {
        String wildcard = wanted.replaceFirst("^[^.]+\\.", "*.");
        return addresses.contains(wanted)
                || hosts.stream().anyMatch(host -> host.equalsIgnoreCase(wanted) || host.equalsIgnoreCase(wildcard));
    }

    public boolean includeAServer() {
        return regionOfServer().isPresent();
    }

    /** The first region in which these are a server's names. */
    Optional<String> regionOfServer() {
        return hosts.stream()
                .map(SERVER::matcher)
                .filter(Matcher::matches)
                .map(name -> name.group(1))
                .findFirst();
    }

    private static List<String> ofKind(Collection<List<?>> all, int kind) {
        return all.stream()
                .filter(entry -> entry.getFirst().equals(kind))
                .map(entry -> String.valueOf(entry.get(1)))
                .toList();
    }
}
