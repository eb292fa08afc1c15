package dev.caravan.node.identity;

import dev.caravan.linux.KernelFiles;
import dev.caravan.model.identity.NodeCredentials;
import dev.caravan.node.config.NodeConfig;
import dev.caravan.node.files.StateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds what a node proves itself with. */
public final class Credentials {
    private static final String SECRET_FILE = "secret.json";
    private static final String TOKEN_FILE = "intro_token.jwt";
    private static final int VERSION = 1;
    private static final int SECRET_BYTES = 32;

    private record Stored(int version, String secret) {}

    private Credentials() {}

    /** Makes the secret on the first start. The token's file is read at every call, so it may arrive while the node waits. */
    public static Supplier<NodeCredentials> load(NodeConfig config) throws IOException {
        Path file = config.stateFolder().resolve(SECRET_FILE);
        if (!Files.exists(file)) {
            byte[] random = new byte[SECRET_BYTES];
            new SecureRandom().nextBytes(random);
            StateFiles.write(file, new Stored(VERSION, HexFormat.of().formatHex(random)), !config.devMode());
        }
        String secret =
                StateFiles.read(file, Stored.class, Stored::version, VERSION).secret();
        return () -> new NodeCredentials(secret, introductionToken(config));
    }

    private static String introductionToken(NodeConfig config) {
        return Stream.of(
                        config.introductionToken(),
                        System.getenv("CARAVAN_CLIENT_INTRO_TOKEN"),
                        System.getenv("NOMAD_CLIENT_INTRO_TOKEN"))
                .filter(token -> token != null && !token.isBlank())
                .findFirst()
                .or(() -> KernelFiles.read(config.stateFolder().resolve(TOKEN_FILE)))
                .map(token -> token.replace("\uFEFF", "").strip())
                .orElse("");
    }
}
