package dev.caravan.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.text.ParseException;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An OpenID provider on loopback, where a member of the red team is always signed in. It insists on PKCE. */
final class FakeProvider implements AutoCloseable {
    static final String CLIENT_SECRET = "between-us";

    private final RSAKey key = new RSAKeyGenerator(2048).keyID("provider").generate();
    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    private final Map<String, Map<String, String>> askedByCode = new ConcurrentHashMap<>();

    FakeProvider() throws IOException, JOSEException {
        server.createContext("/", exchange -> {
            try (exchange) {
                Map<String, Object> answer = answer(exchange);
                exchange.sendResponseHeaders(answer.containsKey("error") ? 400 : 200, 0);
                JsonCodec.write(answer, exchange.getResponseBody());
            } catch (JOSEException | ParseException | NoSuchAlgorithmException e) {
                throw new IOException(e);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    String publicKeyPem() throws JOSEException {
        return pem("PUBLIC", key.toPublicKey().getEncoded());
    }

    /** It takes an assertion by this key as the cluster's. */
    String privateKeyPem() throws JOSEException {
        return pem("PRIVATE", key.toPrivateKey().getEncoded());
    }

    private static String pem(String kind, byte[] key) {
        return "-----BEGIN %s KEY-----\n%s\n-----END %1$s KEY-----\n"
                .formatted(kind, Base64.getMimeEncoder().encodeToString(key));
    }

    JWTClaimsSet.Builder claims() {
        return new JWTClaimsSet.Builder()
                .issuer(url())
                .subject("user")
                .audience("cluster")
                .expirationTime(Date.from(Instant.now().plusSeconds(600)))
                .claim("org", Map.of("team", "Red"))
                .claim("groups", List.of("staff"));
    }

    String sign(JWTClaimsSet.Builder claims) throws JOSEException {
        var jwt = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(), claims.build());
        jwt.sign(new RSASSASigner(key));
        return jwt.serialize();
    }

    /** Signs in as a browser would, and returns the query that it is sent back with. */
    Map<String, String> visit(String page) {
        Map<String, String> asked = fields(URI.create(page).getRawQuery());
        String code = UUID.randomUUID().toString();
        askedByCode.put(code, asked);
        return Map.of("code", code, "state", asked.get("state"));
    }

    private Map<String, Object> answer(HttpExchange exchange)
            throws IOException, JOSEException, ParseException, NoSuchAlgorithmException {
        return switch (exchange.getRequestURI().getPath()) {
            case "/keys" -> new JWKSet(key).toJSONObject();
            case "/user" -> Map.of("sub", "user", "groups", List.of("staff"));
            case "/token" ->
                redeem(
                        fields(new String(exchange.getRequestBody().readAllBytes(), UTF_8)),
                        exchange.getRequestHeaders().getFirst("Authorization"));
            default ->
                Map.of(
                        "issuer",
                        url(),
                        "authorization_endpoint",
                        url() + "/sign-in",
                        "token_endpoint",
                        url() + "/token",
                        "userinfo_endpoint",
                        url() + "/user",
                        "jwks_uri",
                        url() + "/keys");
        };
    }

    /** The groups are only in the user info. */
    private Map<String, Object> redeem(Map<String, String> form, String authorization)
            throws JOSEException, ParseException, NoSuchAlgorithmException {
        boolean isCluster = form.containsKey("client_assertion")
                ? SignedJWT.parse(form.get("client_assertion")).verify(new RSASSAVerifier(key))
                : ("Basic " + Base64.getEncoder().encodeToString(("cluster:" + CLIENT_SECRET).getBytes(UTF_8)))
                        .equals(authorization);
        Map<String, String> asked = askedByCode.get(form.get("code"));
        String challenge = Base64URL.encode(MessageDigest.getInstance("SHA-256")
                        .digest(form.get("code_verifier").getBytes(UTF_8)))
                .toString();
        if (!isCluster || !challenge.equals(asked.get("code_challenge"))) return Map.of("error", "invalid_grant");
        return Map.of(
                "access_token",
                "access",
                "id_token",
                sign(claims().claim("nonce", asked.get("nonce")).claim("groups", null)));
    }

    private static Map<String, String> fields(String encoded) {
        return Stream.of(encoded.split("&", -1))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
