package dev.caravan.integrations.vault;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretPathTest {
    @ParameterizedTest
    @CsvSource({
        "secret/a/b, secret/, data, /v1/secret/data/a/b",
        "/secret//a/, secret/, data, /v1/secret/data/a",
        "secret/data/a, secret/, data, /v1/secret/data/a",
        "secret/metadata/a, secret/, data, /v1/secret/metadata/a",
        "secret/database, secret/, data, /v1/secret/data/database",
        "secret/data, secret/, data, /v1/secret/data/data",
        "secret/a b?version=2, secret/, data, /v1/secret/data/a%20b?version=2",
        "team/kv/a, team/kv/, data, /v1/team/kv/data/a",
        "space/kv/a, kv/, data, /v1/space/kv/data/a",
        "secret/, secret/, metadata, /v1/secret/metadata",
        "secret/metadata/, secret/, metadata, /v1/secret/metadata"
    })
    void versionTwoPathsGetTheirSectionOnce(String written, String mount, String section, String target) {
        assertThat(SecretPath.parse(written).under(mount, section).call("GET").target())
                .isEqualTo(target);
    }
}
