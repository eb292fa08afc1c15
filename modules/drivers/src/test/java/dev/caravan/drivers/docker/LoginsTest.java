package dev.caravan.drivers.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginsTest {
    @TempDir
    Path folder;

    @Test
    void imageNamesSayWhereTheyComeFrom() {
        assertThat(Stream.of("redis", "me/app:1", "https://registry.test:5000/a/b", "docker.io/x:2@sha256:ab")
                        .map(ImageName::parse)
                        .map(name -> name.registry() + " " + name))
                .containsExactly(
                        "index.docker.io redis:latest",
                        "index.docker.io me/app:1",
                        "registry.test:5000 registry.test:5000/a/b:latest",
                        "index.docker.io docker.io/x@sha256:ab");
    }

    @Test
    void credentialsGoOnlyToTheirOwnRegistry() throws Exception {
        Logins logins = logins("""
                {"auths": {"https://index.docker.io/v1/": {"auth": "bWU6YTpi"}, "registry.test": {"identitytoken": "t"}}}""", "");

        assertThat(logins.find(ImageName.HUB)).isEqualTo(new Login("me", "a:b", "", "", ImageName.HUB));
        assertThat(logins.find("registry.test").identityToken()).isEqualTo("t");
        assertThat(logins.find("registry.test.other").isEmpty()).isTrue();
    }

    @Test
    void brokenFileOrMissingHelperIsNamedWithoutItsSecrets() {
        assertThatThrownBy(() -> logins("{\"auths\": hunter2", "").find("a.test"))
                .hasMessageContaining("config.json")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> logins("{\"credHelpers\": {\"a.test\": \"absent\"}}", "")
                        .find("a.test"))
                .hasMessageContaining("docker-credential-absent");
    }

    private Logins logins(String json, String helper) throws IOException {
        return new Logins(Files.writeString(folder.resolve("config.json"), json).toString(), helper);
    }
}
