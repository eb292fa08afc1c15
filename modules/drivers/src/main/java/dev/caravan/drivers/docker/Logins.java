package dev.caravan.drivers.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.drivers.HostCommand;
import dev.caravan.model.codec.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;

/**
 * Where the operator keeps credentials for registries. Both places are consulted anew for each pull.
 *
 * @param configFile in the format of Docker's config.json; empty for none
 * @param helper what follows {@code docker-credential-} in a program's name; empty for none
 */
record Logins(String configFile, String helper) {
    private static final Duration HELPER_TIMEOUT = Duration.ofMinutes(1);
    private static final String HUB_KEY = "https://index.docker.io/v1/";

    Login find(String registry) throws IOException, InterruptedException {
        Login found = configFile.isEmpty() ? Login.NONE : fromFile(registry);
        return found.isEmpty() && !helper.isEmpty() ? ask(helper, registry) : found;
    }

    private Login fromFile(String registry) throws IOException, InterruptedException {
        Document file;
        try {
            file = Document.parse(Files.readAllBytes(Path.of(configFile)));
        } catch (IOException e) {
            throw new IOException("cannot read " + configFile + " as Docker's config.json", e);
        }
        // The oldest files have their entries at the top.
        Login stored = stored(entry(file.names().contains("auths") ? file.at("auths") : file, registry), registry);
        if (!stored.isEmpty()) return stored;
        String own = entry(file.at("credHelpers"), registry).text();
        String name = own.isEmpty() ? file.at("credsStore").text() : own;
        return name.isEmpty() ? Login.NONE : ask(name, registry);
    }

    private static Document entry(Document byRegistry, String registry) {
        return byRegistry.at(byRegistry.names().stream()
                .filter(name -> ImageName.hostOf(name).equals(registry))
                .findFirst()
                .orElse(registry));
    }

    private Login stored(Document entry, String registry) throws IOException {
        String[] pair;
        try {
            pair = new String(Base64.getDecoder().decode(entry.at("auth").text().strip()), UTF_8).split(":", 2);
        } catch (IllegalArgumentException e) {
            throw new IOException("the entry for " + registry + " in " + configFile + " is not base64", e);
        }
        return new Login(
                pair.length == 2 ? pair[0] : entry.at("username").text(),
                pair.length == 2 ? pair[1] : entry.at("password").text(),
                entry.at("identitytoken").text(),
                entry.at("email").text(),
                registry);
    }

    /** Speaks Docker's credential helper protocol. A helper that has no entry leaves the pull anonymous. */
    private static Login ask(String name, String registry) throws IOException, InterruptedException {
        String program = "docker-credential-" + name;
        String key = registry.equals(ImageName.HUB) ? HUB_KEY : registry;
        HostCommand answer = HostCommand.run(List.of(program, "get"), key, HELPER_TIMEOUT);
        if (answer.exitCode() != 0) {
            if (answer.stdout().contains("credentials not found")) return Login.NONE;
            throw new IOException(program + " failed: " + (answer.stdout() + answer.stderr()).strip());
        }
        Document fields;
        try {
            fields = Document.parse(answer.stdout().getBytes(UTF_8));
        } catch (IOException e) {
            throw new IOException(program + " did not answer in JSON", e);
        }
        String user = fields.at("Username").text();
        String secret = fields.at("Secret").text();
        return user.equals("<token>")
                ? new Login("", "", secret, "", registry)
                : new Login(user, secret, "", "", registry);
    }
}
