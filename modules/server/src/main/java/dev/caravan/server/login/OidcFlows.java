package dev.caravan.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.util.Base64URL;
import dev.caravan.model.Digest;
import dev.caravan.model.acl.AuthMethodConfig;
import dev.caravan.model.view.AclBodies;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** OpenID Connect's code flow. The logins under way are only in the leader's memory, so an election ends them. */
final class OidcFlows {
    private static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(10);
    private static final int MOST_UNDER_WAY = 5000;
    private static final int LONGEST_FIELD = 1024;
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

    private record Begun(AclBodies.OidcLogin request, String verifier, Instant deadline) {}

    private final SecureRandom random = new SecureRandom();
    private final ClientAssertions assertions;
    private final Map<String, Begun> byState = Collections.synchronizedMap(new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Begun> eldest) {
            return size() > MOST_UNDER_WAY;
        }
    });

    OidcFlows(ClientAssertions assertions) {
        this.assertions = assertions;
    }

    /** Where the user's browser is to go. */
    String begin(AclBodies.OidcLogin request, Provider provider) throws LoginFailure, IOException {
        AuthMethodConfig config = provider.config();
        if (request.clientNonce().length() > LONGEST_FIELD) throw new LoginFailure("the client nonce is too long");
        if (config.allowedRedirectUris().stream().noneMatch(allowed -> isSameRedirect(allowed, request.redirectUri())))
            throw new LoginFailure("the redirect URI is not among the auth method's AllowedRedirectURIs");
        String state = unguessable();
        String verifier = unguessable();
        Map<String, String> query = new HashMap<>(Map.of(
                "client_id", config.clientId(),
                "redirect_uri", request.redirectUri(),
                "response_type", "code",
                "scope",
                        Stream.concat(Stream.of("openid"), config.scopes().stream())
                                .distinct()
                                .collect(Collectors.joining(" ")),
                "state", state,
                "nonce", request.clientNonce()));
        if (config.enablePkce())
            query.putAll(Map.of("code_challenge", challenge(verifier), "code_challenge_method", "S256"));
        String page = provider.discover("authorization_endpoint");
        if (!ProviderClient.isWebAddress(page)) throw new IOException("the provider names no page to sign in on");
        var kept = new AclBodies.OidcLogin(
                request.authMethodName(), request.clientNonce(), request.redirectUri(), state, "", "");
        byState.put(state, new Begun(kept, verifier, Instant.now().plus(TIME_TO_SIGN_IN)));
        return page + (page.contains("?") ? "&" : "?") + ProviderClient.encode(query);
    }

    /** The user's claims. A login can be completed once. */
    Map<String, Object> complete(AclBodies.OidcLogin request, Provider provider) throws LoginFailure, IOException {
        Begun begun = byState.remove(request.state());
        var expected = new AclBodies.OidcLogin(
                request.authMethodName(), request.clientNonce(), request.redirectUri(), request.state(), "", "");
        if (begun == null || !begun.request().equals(expected) || Instant.now().isAfter(begun.deadline()))
            throw new LoginFailure("no such login is under way: start again");
        String issuer = provider.discover("issuer");
        if (!request.iss().isEmpty() && !request.iss().equals(issuer))
            throw new LoginFailure("the answer is from another provider");
        Map<String, Object> tokens = redeem(request, begun.verifier(), provider);
        if (!(tokens.get("id_token") instanceof String idToken))
            throw new LoginFailure("the provider gave no ID token");
        Map<String, Object> claims = new JwtCheck(provider, Instant.now()).verify(idToken);
        String clientId = provider.config().clientId();
        Object audience = claims.get("aud");
        boolean isForUs = (audience instanceof List<?> many ? many.contains(clientId) : clientId.equals(audience))
                && clientId.equals(claims.getOrDefault("azp", clientId));
        if (!isForUs
                || !issuer.equals(claims.get("iss"))
                || !request.clientNonce().equals(claims.get("nonce")))
            throw new LoginFailure("the ID token is not for this login");
        return withUserInfo(claims, tokens, provider);
    }

    private Map<String, Object> redeem(AclBodies.OidcLogin request, String verifier, Provider provider)
            throws LoginFailure, IOException {
        AuthMethodConfig config = provider.config();
        Map<String, String> form = new HashMap<>(Map.of(
                "grant_type",
                "authorization_code",
                "code",
                request.code(),
                "redirect_uri",
                request.redirectUri(),
                "client_id",
                config.clientId()));
        if (config.enablePkce()) form.put("code_verifier", verifier);
        String authorization = "";
        if (config.clientAssertion() != null) {
            form.put("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer");
            try {
                form.put("client_assertion", assertions.sign(config.clientAssertion(), config));
            } catch (IllegalArgumentException e) {
                throw new IOException("cannot sign the client assertion: " + e.getMessage(), e);
            }
        } else if (!config.clientSecret().isEmpty() && provider.takesSecretInForm()) {
            form.put("client_secret", config.clientSecret());
        } else if (!config.clientSecret().isEmpty()) {
            String pair =
                    URLEncoder.encode(config.clientId(), UTF_8) + ":" + URLEncoder.encode(config.clientSecret(), UTF_8);
            authorization = "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
        }
        try {
            return provider.client().post(provider.discover("token_endpoint"), authorization, form);
        } catch (ProviderClient.Refused e) {
            throw new LoginFailure("failed to exchange the code: " + e.getMessage());
        }
    }

    /** What is signed counts over what is not. */
    private static Map<String, Object> withUserInfo(
            Map<String, Object> claims, Map<String, Object> tokens, Provider provider)
            throws LoginFailure, IOException {
        String url = provider.discover("userinfo_endpoint");
        if (provider.config().disableUserInfo()
                || url.isEmpty()
                || !(tokens.get("access_token") instanceof String access)) return claims;
        Map<String, Object> all = new HashMap<>(provider.client().get(url, "Bearer " + access));
        if (!Objects.equals(all.get("sub"), claims.get("sub")))
            throw new LoginFailure("the provider's user info is another user's");
        all.putAll(claims);
        return all;
    }

    /** On loopback any port will do, as RFC 8252 asks. */
    private static boolean isSameRedirect(String allowed, String asked) {
        if (allowed.equals(asked)) return true;
        try {
            URI one = new URI(allowed);
            URI other = new URI(asked);
            return one.getHost() != null
                    && LOOPBACK.contains(one.getHost())
                    && withoutPort(one).equals(withoutPort(other));
        } catch (URISyntaxException _) {
            return false;
        }
    }

    private static URI withoutPort(URI uri) throws URISyntaxException {
        return new URI(
                uri.getScheme(),
                uri.getUserInfo(),
                uri.getHost(),
                -1,
                uri.getPath(),
                uri.getQuery(),
                uri.getFragment());
    }

    private String unguessable() {
        byte[] bytes = new byte[32];
        random.nextBytes(bytes);
        return Base64URL.encode(bytes).toString();
    }

    private static String challenge(String verifier) {
        return Base64URL.encode(Digest.sha256(verifier.getBytes(UTF_8))).toString();
    }
}
