package dev.caravan.agent.config;

import dev.caravan.model.job.Identity;
import dev.caravan.model.schema.Defaults;
import dev.caravan.server.identity.IdentitySettings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings about keys and identities, which are spread over the {@code server}, {@code keyring} and {@code vault} blocks. */
final class IdentitySection {
    private IdentitySection() {}

    static IdentitySettings read(Settings root) {
        Settings server = root.block("server");
        IdentitySettings.Rotation rotation = IdentitySettings.DEFAULT.rotation();
        checkKeyring(root.block("keyring"));
        return new IdentitySettings(
                server.parsed("oidc_issuer", IdentitySection::issuer, ""),
                new IdentitySettings.Rotation(
                        server.duration("root_key_gc_interval", rotation.interval()),
                        server.duration("root_key_rotation_threshold", rotation.lifetime()),
                        server.duration("root_key_gc_threshold", rotation.keptFor())),
                introduction(server.block("client_introduction")),
                ConsulSection.identities(root.block("consul")),
                VaultSection.forServer(root.block("vault")),
                root.block("vault").block("default_identity").map("extra_claims"));
    }

    /** An operator who names a key service counts on the keys not being on the servers' disks. */
    private static void checkKeyring(Settings keyring) {
        for (String provider : List.of("awskms", "azurekeyvault", "gcpckms", "transit")) {
            if (keyring.has(provider))
                keyring.caution(
                        provider,
                        "has no effect: Caravan uses no key service, and keeps root keys in the servers' data_dir, as \"aead\" does");
        }
        keyring.accept("aead");
    }

    private static IdentitySettings.Introduction introduction(Settings block) {
        IdentitySettings.Introduction defaults = IdentitySettings.DEFAULT.introduction();
        var read = new IdentitySettings.Introduction(
                block.parsed("enforcement", IdentitySection::enforcement, defaults.enforcement()),
                block.duration("default_identity_ttl", defaults.defaultTtl()),
                block.duration("max_identity_ttl", defaults.maxTtl()));
        if (read.defaultTtl().compareTo(read.maxTtl()) > 0)
            block.reject("default_identity_ttl", "must not be above max_identity_ttl");
        return read;
    }

    private static IdentitySettings.Enforcement enforcement(String name) {
        if (name.matches("none|warn|strict"))
            return IdentitySettings.Enforcement.valueOf(name.toUpperCase(Locale.ROOT));
        throw new IllegalArgumentException("it must be \"none\", \"warn\" or \"strict\"");
    }

    private static String issuer(String url) {
        if (url.matches("https?://[^\\s/?#]+[^\\s?#]*")) return url;
        throw new IllegalArgumentException("it must be a URL such as https://caravan.example.com");
    }

    /** A default identity; null if the block gives none. */
    static @Nullable Identity identity(Settings block) {
        Identity identity = Defaults.empty(Identity.class)
                .withAudience(block.list("aud"))
                .withEnv(block.flag("env", false))
                .withFile(block.flag("file", false))
                .withFilepath(block.text("filepath", ""))
                .withTtl(block.duration("ttl", Duration.ZERO));
        if (!identity.filepath().isEmpty() && !identity.file()) block.reject("filepath", "needs file = true");
        boolean given = Stream.of("aud", "env", "file", "ttl").anyMatch(block::has)
                || !block.map("extra_claims").isEmpty();
        return given ? identity : null;
    }
}
