package dev.caravan.node.artifact;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            github.com/a/b/docs/x?ref=v1         | GIT https://github.com/a/b.git docs/x
            git::git@host.test:a/b.git//sub      | GIT git@host.test:a/b.git sub
            git@host.test:a/b.git                | GIT git@host.test:a/b.git
            git::ssh://git@host.test:2222/a      | GIT ssh://git@host.test:2222/a
            https://host.test/a.zip//*?x=http:// | HTTP https://host.test/a.zip *
            b.s3.amazonaws.com/k                 | S3 https://b.s3.amazonaws.com/k
            """)
    void shorthandsAreUnderstood(String written, String meant) {
        Source source = Source.parse(written, Map.of());

        assertThat((source.kind() + " " + source.location() + " " + source.folder()).strip())
                .isEqualTo(meant);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://my.bucket.s3-eu-west-1.amazonaws.com/a/k",
                "my.bucket.s3.eu-west-1.amazonaws.com/a/k",
                "s3::https://s3-eu-west-1.amazonaws.com/my.bucket/a/k",
                "s3.amazonaws.com/my.bucket/a/k?region=eu-west-1"
            })
    void everyWayToAddressABucketMeansTheSame(String written) {
        S3Location location = S3Location.of(Source.parse(written, Map.of()), Map.of());

        assertThat(location.bucketUrl() + " " + location.key())
                .isEqualTo("https://s3.eu-west-1.amazonaws.com/my.bucket a/k");
    }

    @Test
    void signatureIsThatOfAmazonsWorkedExample() {
        var signer = new S3Signer("us-east-1", "AKIAIOSFODNN7EXAMPLE", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY", "");

        Map<String, String> headers = signer.headers(
                URI.create("https://examplebucket.s3.amazonaws.com/?max-keys=2&prefix=J"),
                Instant.parse("2013-05-24T00:00:00Z"));

        assertThat(headers.get("authorization"))
                .endsWith("34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7");
    }
}
