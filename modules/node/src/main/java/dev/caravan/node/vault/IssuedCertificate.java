package dev.caravan.node.vault;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.caravan.integrations.vault.VaultQuery;
import dev.caravan.integrations.vault.VaultSecret;
import dev.caravan.node.files.AllocFolder;
import dev.caravan.tls.Pem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a certificate in the file that a template wrote earlier, so that it need not be issued again. */
final class IssuedCertificate {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z ]+)-----[^-]+-----END \\1-----");
    private static final int MAX_BYTES = 1 << 20;

    private IssuedCertificate() {}

    /** In the form of Vault's own reply. Nothing if there is none, it is for another name, or it is due. */
    static Optional<Fetched> reuse(VaultQuery.Certificate query, Instant now, double share) {
        try (InputStream in = Channels.newInputStream(AllocFolder.open(Path.of(query.destination())))) {
            return parse(query, new String(in.readNBytes(MAX_BYTES), ISO_8859_1), share)
                    .filter(found -> !found.lease().hasExpired(now));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private static Optional<Fetched> parse(VaultQuery.Certificate query, String text, double share) throws IOException {
        var data = new TreeMap<String, Object>();
        var chain = new LinkedHashSet<String>();
        var leaves = new LinkedHashSet<X509Certificate>();
        for (MatchResult block : BLOCK.matcher(text).results().toList()) {
            if (block.group(1).endsWith("PRIVATE KEY")) data.put("private_key", block.group());
            if (!block.group(1).equals("CERTIFICATE")) continue;
            X509Certificate certificate =
                    Pem.certificates("the destination", block.group()).getFirst();
            if (certificate.getBasicConstraints() >= 0) chain.add(block.group());
            else if (leaves.add(certificate)) data.put("certificate", block.group());
        }
        // With several, there is no telling which key belongs to which.
        if (leaves.size() != 1 || !isFor(leaves.getFirst(), query.data().get("common_name"))) return Optional.empty();
        if (!chain.isEmpty()) data.put("issuing_ca", chain.getFirst());
        data.put("ca_chain", List.copyOf(chain));
        Instant start = leaves.getFirst().getNotBefore().toInstant();
        Duration life = Duration.between(start, leaves.getFirst().getNotAfter().toInstant());
        return Optional.of(new Fetched(
                query,
                VaultSecret.of(data),
                Lease.of(Duration.ofSeconds(Math.max(1, (long) (life.toSeconds() * share))), start)));
    }

    private static boolean isFor(X509Certificate certificate, @Nullable String commonName) {
        return commonName == null
                || List.of(certificate.getSubjectX500Principal().getName().split(",", -1))
                        .contains("CN=" + commonName);
    }
}
