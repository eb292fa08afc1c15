package dev.caravan.node.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Digest;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs GET requests with version 4 of AWS's signature. With no key ID it leaves them anonymous. */
record S3Signer(String region, String keyId, String secret, String token) {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);
    private static final String HMAC = "HmacSHA256";

    /** The URI's path and query are in canonical form already. */
    Map<String, String> headers(URI uri, Instant now) {
        if (keyId.isEmpty()) return Map.of();
        String time = TIME.format(now);
        var signed = new TreeMap<>(
                Map.of("host", uri.getRawAuthority(), "x-amz-date", time, "x-amz-content-sha256", hash("")));
        if (!token.isEmpty()) signed.put("x-amz-security-token", token);
        String names = String.join(";", signed.keySet());
        String lines = signed.entrySet().stream()
                .map(header -> header.getKey() + ":" + header.getValue() + "\n")
                .collect(Collectors.joining());
        String request = String.join(
                "\n", "GET", uri.getRawPath(), requireNonNullElse(uri.getRawQuery(), ""), lines, names, hash(""));

        List<String> scope = List.of(time.substring(0, time.indexOf('T')), region, "s3", "aws4_request");
        byte[] key = ("AWS4" + secret).getBytes(UTF_8);
        for (String part : scope) key = sign(key, part);
        byte[] signature =
                sign(key, String.join("\n", "AWS4-HMAC-SHA256", time, String.join("/", scope), hash(request)));
        signed.remove("host");
        signed.put(
                "authorization",
                "AWS4-HMAC-SHA256 Credential=%s/%s,SignedHeaders=%s,Signature=%s"
                        .formatted(
                                keyId,
                                String.join("/", scope),
                                names,
                                HexFormat.of().formatHex(signature)));
        return signed;
    }

    @Override
    public String toString() {
        return "S3Signer[" + region + "]";
    }

    private static String hash(String text) {
        return HexFormat.of().formatHex(Digest.sha256(text.getBytes(UTF_8)));
    }

    private static byte[] sign(byte[] key, String text) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key, HMAC));
            return mac.doFinal(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + HMAC, e);
        }
    }
}
