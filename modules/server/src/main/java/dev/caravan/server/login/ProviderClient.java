package dev.caravan.server.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.tls.Contexts;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** Fetches JSON from an identity provider. It follows no redirect, so a secret goes only where it is sent. */
final class ProviderClient {
    private static final int TIMEOUT_MILLIS = 20_000;
    private static final int MOST_BYTES = 1 << 20;

    private final @Nullable SSLSocketFactory sockets;

    /** @param authorities in PEM; none for the system's */
    ProviderClient(List<String> authorities) {
        sockets = authorities.isEmpty() ? null : trusting(authorities);
    }

    private static SSLSocketFactory trusting(List<String> authorities) {
        try {
            List<X509Certificate> trusted = authorities.stream()
                    .flatMap(pem -> PemKeys.certificates(pem).stream())
                    .toList();
            return Contexts.of(null, Contexts.trusting(trusted)).getSocketFactory();
        } catch (IOException e) {
            throw new IllegalStateException("cannot set up TLS", e);
        }
    }

    static boolean isWebAddress(String url) {
        try {
            URI parsed = new URI(url);
            return parsed.getHost() != null
                    && ("https".equals(parsed.getScheme()) || "http".equals(parsed.getScheme()));
        } catch (URISyntaxException _) {
            return false;
        }
    }

    static String encode(Map<String, String> fields) {
        return new TreeMap<>(fields)
                .entrySet().stream()
                        .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                        .collect(Collectors.joining("&"));
    }

    /** @param authorization that header, or empty */
    Map<String, Object> get(String url, String authorization) throws IOException {
        return call(url, authorization, null);
    }

    Map<String, Object> post(String url, String authorization, Map<String, String> form) throws IOException {
        return call(url, authorization, encode(form).getBytes(UTF_8));
    }

    private Map<String, Object> call(String url, String authorization, byte @Nullable [] form) throws IOException {
        if (!isWebAddress(url))
            throw new IOException("the provider names \"" + url + "\", which is not an HTTP address");
        var connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
        try {
            if (sockets != null && connection instanceof HttpsURLConnection secure) secure.setSSLSocketFactory(sockets);
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            connection.setRequestProperty("Accept", "application/json");
            if (!authorization.isEmpty()) connection.setRequestProperty("Authorization", authorization);
            if (form != null) {
                connection.setDoOutput(true);
                connection.getOutputStream().write(form);
            }
            int status = connection.getResponseCode();
            if (status != HttpURLConnection.HTTP_OK) throw new Refused(status, errorCode(connection.getErrorStream()));
            return JsonCodec.readMap(Object.class, connection.getInputStream().readNBytes(MOST_BYTES));
        } catch (Refused e) {
            throw e;
        } catch (IOException | CodecException e) {
            throw new IOException("cannot read " + url + ": " + e.getMessage(), e);
        } finally {
            connection.disconnect();
        }
    }

    /** Only OAuth's one word is passed on, since the rest of a refusal may repeat what was sent. */
    private static String errorCode(@Nullable InputStream body) throws IOException {
        try {
            return body != null
                            && JsonCodec.readMap(Object.class, body.readNBytes(MOST_BYTES))
                                            .get("error")
                                    instanceof String code
                    ? code
                    : "";
        } catch (CodecException _) {
            return "";
        }
    }

    /** The provider answered, and said no. */
    static final class Refused extends IOException {
        Refused(int status, String code) {
            super(("the identity provider answered " + status + " " + code).strip());
        }
    }
}
