package dev.caravan.integrations.http;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.eclipse.jetty.client.ContentResponse;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.HttpResponseException;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.io.Transport;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;

/** The pool of connections behind a {@link RemoteClient}. Only this class loads Jetty's client. */
final class Connections {
    private static final int MAX_REPLY_BYTES = 256 << 20;
    /** Each blocking query holds one. */
    private static final int MAX_CONNECTIONS = 4096;

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(50);

    private final Remote remote;
    private final HttpClient client = new HttpClient();
    private final SslContextFactory.Client tls = new SslContextFactory.Client();
    private List<Long> tlsFileTimes = List.of();

    Connections(Remote remote) throws IOException {
        this.remote = remote;
        if (remote.isSecure()) secure();

        client.setScheduler(new ScheduledExecutorScheduler("remote-timeouts", true));
        client.setFollowRedirects(false);
        client.setHttpCookieStore(new HttpCookieStore.Empty());
        client.setUserAgentField(new HttpField("User-Agent", "Caravan"));
        client.setMaxConnectionsPerDestination(MAX_CONNECTIONS);
        client.setConnectTimeout(CONNECT_TIMEOUT.toMillis());
        client.setIdleTimeout(IDLE_TIMEOUT.toMillis());
        client.setMaxRequestHeadersSize(64 << 10);

        var threads = new QueuedThreadPool(16, 2);
        threads.setName("remote");
        threads.setDaemon(true);
        threads.setReservedThreads(0);
        client.setExecutor(threads);
        LifeCycle.start(client);
        // These would turn a plain 401 into a failure.
        client.getProtocolHandlers().clear();
    }

    Response send(Call call) throws IOException, InterruptedException {
        if (remote.isSecure()) takeUpRenewedFiles();
        Request request = request(call);
        try {
            ContentResponse reply = new CompletableResponseListener(request, MAX_REPLY_BYTES)
                    .send()
                    .get();
            var headers = new TreeMap<String, String>();
            reply.getHeaders().forEach(field -> headers.putIfAbsent(field.getLowerCaseName(), field.getValue()));
            return new Response(reply.getStatus(), headers, reply.getContent());
        } catch (InterruptedException e) {
            var _ = request.abort(e);
            throw e;
        } catch (ExecutionException e) {
            throw new IOException(describe(requireNonNullElse(e.getCause(), e)), e);
        }
    }

    void close() {
        LifeCycle.stop(client);
    }

    private Request request(Call call) throws IOException {
        if (call.headers().values().stream().anyMatch(value -> value.chars().anyMatch(c -> c < ' ')))
            throw new IOException("a token or another header holds a control character");
        long millis = call.timeout().toMillis();
        Request request = client.newRequest(URI.create(remote.base() + call.target()))
                .method(call.method())
                .headers(fields -> call.headers().forEach(fields::put))
                .timeout(millis, TimeUnit.MILLISECONDS)
                .idleTimeout(millis, TimeUnit.MILLISECONDS);
        if (remote.socket() != null) request.transport(new Transport.TCPUnix(remote.socket()));
        if (call.body() != null) request.body(new BytesRequestContent("application/json", call.body()));
        return request;
    }

    private void secure() throws IOException {
        tlsFileTimes = remote.tls().modificationTimes();
        tls.setSslContext(remote.tls().context(remote.host()));
        String name = remote.tls().serverName();
        if (!name.isEmpty()) tls.setSNIProvider((_, _) -> List.of(new SNIHostName(name)));
        client.setSslContextFactory(tls);
    }

    private synchronized void takeUpRenewedFiles() throws IOException {
        List<Long> times = remote.tls().modificationTimes();
        if (times.equals(tlsFileTimes)) return;
        SSLContext renewed = remote.tls().context(remote.host());
        try {
            tls.reload(factory -> factory.setSslContext(renewed));
        } catch (Exception e) {
            throw new IOException("cannot use the renewed TLS files: " + e.getMessage(), e);
        }
        tlsFileTimes = times;
    }

    /** Jetty's own messages describe its connections at length. */
    private static String describe(Throwable failure) {
        return switch (failure) {
            case TimeoutException _, SocketTimeoutException _ -> "it did not answer in time";
            case EOFException _, ClosedChannelException _ -> "it closed the connection";
            case UnknownHostException _ -> "no such host";
            case HttpResponseException _ -> "its reply is not HTTP";
            case SSLException e -> "TLS failed: " + e.getMessage();
            default -> requireNonNullElse(failure.getMessage(), failure.toString());
        };
    }
}
