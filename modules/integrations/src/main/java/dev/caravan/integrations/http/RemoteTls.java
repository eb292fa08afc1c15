package dev.caravan.integrations.http;

import dev.caravan.tls.Contexts;
import dev.caravan.tls.KeyedChain;
import dev.caravan.tls.Pem;
import dev.caravan.tls.ServerCheck;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/**
 * The PEM files for TLS with another program. What is not set is empty.
 *
 * @param authorityFile with neither this nor {@code authorityFolder}, the system's authorities are trusted
 * @param serverName what its certificate must be valid for, if not the address's host
 */
public record RemoteTls(
        String authorityFile,
        String authorityFolder,
        String certificateFile,
        String keyFile,
        String serverName,
        boolean verify) {
    public static final RemoteTls DEFAULT = new RemoteTls("", "", "", "", "", true);

    SSLContext context(String host) throws IOException {
        KeyedChain own = certificateFile.isEmpty() ? null : KeyedChain.read(Path.of(certificateFile), Path.of(keyFile));
        if (!verify) return Contexts.of(own, ServerCheck.none());
        String wanted = serverName.isEmpty() ? host : serverName;
        String spelled = wanted.contains(":") ? InetAddress.getByName(wanted).getHostAddress() : wanted;
        return Contexts.of(
                own, ServerCheck.of(Contexts.trusting(authorities()), wanted, names -> names.include(spelled)));
    }

    /** Changes when one of the files is renewed. */
    List<Long> modificationTimes() {
        return Stream.of(authorityFile, authorityFolder, certificateFile, keyFile)
                .map(name -> new File(name).lastModified())
                .toList();
    }

    private List<X509Certificate> authorities() throws IOException {
        if (!authorityFile.isEmpty()) return Pem.certificates(Path.of(authorityFile));
        var found = new ArrayList<X509Certificate>();
        if (authorityFolder.isEmpty()) return found;
        if (!Files.isDirectory(Path.of(authorityFolder)))
            throw new IOException("\"" + authorityFolder + "\" is no folder");
        try (Stream<Path> files = Files.walk(Path.of(authorityFolder), FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) found.addAll(Pem.certificates(file));
        }
        if (found.isEmpty()) throw new IOException("\"" + authorityFolder + "\" holds no certificate");
        return found;
    }
}
