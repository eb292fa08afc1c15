package dev.caravan.node.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.text.Cidr;
import dev.caravan.tls.Contexts;
import dev.caravan.tls.ServerCheck;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The HTTP requests for one artifact. They follow redirects, and use the proxies that the agent's environment names. */
final class Web implements AutoCloseable {
    /** The server answered, with something other than the file. */
    static final class Refused extends IOException {
        private final int status;

        Refused(int status) {
            super("bad response code: " + status);
            this.status = status;
        }

        boolean isNotFound() {
            return status == 404;
        }
    }

    private final HttpClient client;

    Web(boolean insecure, Map<String, String> environment) throws IOException {
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NORMAL)
                .connectTimeout(Duration.ofSeconds(30))
                .proxy(new Proxies(environment));
        client = (insecure ? builder.sslContext(Contexts.of(null, ServerCheck.none())) : builder).build();
    }

    /** A login in the URL is sent as basic authentication. */
    InputStream open(URI uri, Map<String, String> headers) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri).header("User-Agent", "Caravan");
        String login = uri.getRawUserInfo();
        if (login != null) {
            String pair = URLDecoder.decode(login.replace("+", "%2B"), UTF_8) + (login.contains(":") ? "" : ":");
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
        }
        for (Map.Entry<String, String> header : headers.entrySet()) {
            try {
                request.setHeader(header.getKey(), header.getValue());
            } catch (IllegalArgumentException e) {
                // The JDK's own message would show the value.
                throw new IllegalArgumentException("the header \"" + header.getKey() + "\" cannot be sent", e);
            }
        }
        HttpResponse<InputStream> response;
        try {
            response = client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        } catch (ConnectException e) {
            throw new IOException("cannot connect to " + uri.getHost(), e);
        }
        if (response.statusCode() == 200) return response.body();
        response.body().close();
        throw new Refused(response.statusCode());
    }

    @Override
    public void close() {
        client.shutdownNow();
    }

    private static final class Proxies extends ProxySelector {
        private final Map<String, String> environment;

        Proxies(Map<String, String> environment) {
            this.environment = environment;
        }

        @Override
        public List<Proxy> select(URI uri) {
            String proxy = variable(uri.getScheme() + "_proxy");
            if (proxy.isEmpty() || isExempt(uri.getHost())) return List.of(Proxy.NO_PROXY);
            URI at = URI.create(proxy.contains("://") ? proxy : "http://" + proxy);
            return List.of(new Proxy(
                    Proxy.Type.HTTP,
                    InetSocketAddress.createUnresolved(at.getHost(), at.getPort() < 0 ? 80 : at.getPort())));
        }

        @Override
        public void connectFailed(URI uri, SocketAddress address, IOException cause) {
            // There is no other proxy to try.
        }

        private boolean isExempt(String host) {
            return host.matches("localhost|127\\.[0-9.]+|\\[::1]")
                    || Arrays.stream(variable("no_proxy").split(",", -1))
                            .map(entry -> entry.strip().replaceFirst("^\\*?\\.", ""))
                            .anyMatch(entry ->
                                    entry.equals("*") || ("." + host).endsWith("." + entry) || isInBlock(host, entry));
        }

        private static boolean isInBlock(String host, String block) {
            try {
                return Cidr.parse(block).contains(Cidr.of(InetAddress.ofLiteral(host)));
            } catch (IllegalArgumentException _) {
                return false;
            }
        }

        private String variable(String name) {
            return environment.getOrDefault(name.toUpperCase(Locale.ROOT), environment.getOrDefault(name, ""));
        }
    }
}
