package dev.caravan.node.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.Durations;
import dev.caravan.model.job.Check;
import dev.caravan.text.HostPort;
import dev.caravan.tls.Contexts;
import dev.caravan.tls.ServerCheck;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Carries out HTTP and TCP checks for a whole node. It loads the HTTP client when the first check needs it. */
public final class Prober implements AutoCloseable {
    private static final int MAX_OUTPUT_BYTES = 3 * 1024;
    private static final int FIRST_FAILING_STATUS = 400;
    private static final String ALLOWED_HEADERS = "jdk.httpclient.allowRestrictedHeaders";

    private final Map<Boolean, HttpClient> clientsBySkipVerify = new HashMap<>();

    public Prober() {
        // Checks set Host, and ask for a new connection each time. The JDK has no other switch for this.
        if (System.getProperty(ALLOWED_HEADERS) == null) System.setProperty(ALLOWED_HEADERS, "host,connection");
    }

    CheckResult probe(PlannedCheck planned) throws InterruptedException {
        String target = HostPort.text(planned.address(), planned.port());
        var attempt = new FutureTask<>(
                () -> planned.check().typeKind() == Check.Type.HTTP ? http(planned, target) : tcp(planned));
        Thread.startVirtualThread(attempt);
        try {
            return attempt.get(planned.check().timeout().toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException _) {
            return planned.result(
                    "failure",
                    0,
                    target + ": no answer within "
                            + Durations.format(planned.check().timeout()));
        } catch (ExecutionException e) {
            return planned.result("failure", 0, target + ": " + describe(requireNonNullElse(e.getCause(), e)));
        } finally {
            attempt.cancel(true);
        }
    }

    @Override
    public synchronized void close() {
        clientsBySkipVerify.values().forEach(HttpClient::shutdownNow);
    }

    private static String describe(Throwable failure) {
        if (failure instanceof ConnectException) return "connection refused";
        return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
    }

    private static CheckResult tcp(PlannedCheck planned) throws IOException {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(planned.address(), planned.port()));
            return planned.result("success", 0, "nomad: tcp ok");
        }
    }

    private CheckResult http(PlannedCheck planned, String target) throws IOException, InterruptedException {
        Check check = planned.check();
        String scheme = check.protocol().isEmpty() ? "http" : check.protocol();
        String path = (check.path().startsWith("/") ? "" : "/") + check.path().replace(" ", "%20");
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(scheme + "://" + target + path))
                .method(
                        check.method().isEmpty() ? "GET" : check.method(),
                        check.body().isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(check.body()))
                .header("Connection", "close");
        check.header().forEach((name, values) -> values.forEach(value -> request.header(name, value)));
        HttpClient client = client(check.tlsSkipVerify());
        HttpResponse<InputStream> response = client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        try (InputStream body = response.body()) {
            String output = new String(body.readNBytes(MAX_OUTPUT_BYTES), UTF_8);
            int status = response.statusCode();
            return status < FIRST_FAILING_STATUS
                    ? planned.result("success", status, "nomad: http ok")
                    : planned.result("failure", status, output);
        }
    }

    private synchronized HttpClient client(boolean skipVerify) throws IOException {
        HttpClient client = clientsBySkipVerify.get(skipVerify);
        if (client == null) {
            client = newClient(skipVerify);
            clientsBySkipVerify.put(skipVerify, client);
        }
        return client;
    }

    private static HttpClient newClient(boolean skipVerify) throws IOException {
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .followRedirects(HttpClient.Redirect.NORMAL)
                .executor(Executors.newVirtualThreadPerTaskExecutor());
        return (skipVerify ? builder.sslContext(Contexts.of(null, ServerCheck.none())) : builder).build();
    }
}
