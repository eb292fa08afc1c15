package dev.caravan.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.api.audit.Audit;
import dev.caravan.model.Bytes;
import dev.caravan.server.Backups;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.UnixDomainSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Turns Jetty's request into ours, and our reply into Jetty's. */
final class JettyExchange extends org.eclipse.jetty.server.Handler.Abstract {
    private static final int MAX_BODY_BYTES = 32 << 20;

    /** A node's reply passes through its server as it is, and must never run as a page beside the UI's token. */
    private static final String INERT = "default-src 'none'; sandbox";

    private final Supplier<Router> router;
    private final Supplier<Audit> audit;
    private final Map<String, String> responseHeaders;

    JettyExchange(Supplier<Router> router, Supplier<Audit> audit, Map<String, String> responseHeaders) {
        this.audit = audit;
        this.router = router;
        this.responseHeaders = responseHeaders;
    }

    @Override
    public boolean handle(org.eclipse.jetty.server.Request incoming, Response response, Callback callback) {
        try (Capacity.Share share = Capacity.OF_PROCESS.share()) {
            Door door = Door.of(incoming, router.get(), audit.get());
            Reply reply;
            try {
                share.admit(incoming.getMethod());
                Request request = read(incoming, share);
                if (incoming.getConnectionMetaData().getLocalSocketAddress() instanceof UnixDomainSocketAddress)
                    TaskApi.admit(request, router.get());
                if (request.wantsWebSocket()) {
                    if (!WebSockets.isFromOwnOrigin(incoming))
                        throw new HttpError(403, "a page of another origin may not open a WebSocket");
                    if (WebSockets.accept(incoming, response, callback, request, door)) return true;
                    throw HttpError.badRequest("the request for a WebSocket is not valid");
                }
                reply = door.handle(request);
            } catch (HttpError e) {
                var bare = new Request(
                        incoming.getMethod(), List.of(), Map.of(), headers(incoming), Bytes.EMPTY, Map.of());
                reply = door.refuse(bare.token(), e);
            }
            response.setStatus(reply.status());
            responseHeaders.forEach(response.getHeaders()::put);
            reply.headers().forEach(response.getHeaders()::put);
            response.getHeaders().put("X-Content-Type-Options", "nosniff");
            if (!incoming.getHttpURI().getPath().startsWith("/ui/"))
                response.getHeaders().put("Content-Security-Policy", INERT);
            boolean mayCompress = !reply.live() && incoming.getHeaders().contains(HttpHeader.ACCEPT_ENCODING, "gzip");
            ReplyStream out = new ReplyStream(response, reply.live(), mayCompress);
            reply.body().writeTo(out);
            out.finish();
            callback.succeeded();
        } catch (IOException | InterruptedException | RuntimeException e) {
            callback.failed(e); // breaks the connection, so that half a body cannot pass for a whole one
        }
        return true;
    }

    private static Request read(org.eclipse.jetty.server.Request incoming, Capacity.Share share) throws IOException {
        byte[] body = body(incoming, share);
        try {
            return new Request(
                    incoming.getMethod().equals("POST") ? "PUT" : incoming.getMethod(),
                    segments(incoming.getHttpURI().getPath()),
                    parameters(incoming.getHttpURI().getQuery()),
                    headers(incoming),
                    Bytes.copyOf(body),
                    Map.of());
        } catch (IllegalArgumentException _) {
            throw HttpError.badRequest("the URL has a % that is not followed by two hex digits");
        }
    }

    private static byte[] body(org.eclipse.jetty.server.Request incoming, Capacity.Share share) throws IOException {
        if (!hasBody(incoming)) return new byte[0];
        int limit =
                incoming.getHttpURI().getPath().equals("/v1/operator/snapshot") ? Backups.MAX_BYTES : MAX_BODY_BYTES;
        return share.read(Content.Source.asInputStream(incoming), limit);
    }

    static boolean hasBody(org.eclipse.jetty.server.Request incoming) {
        return incoming.getLength() > 0 || incoming.getHeaders().contains(HttpHeader.TRANSFER_ENCODING);
    }

    private static List<String> segments(String path) {
        return Arrays.stream(path.split("/", -1))
                .skip(1)
                .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
                .toList();
    }

    private static Map<String, List<String>> parameters(@Nullable String query) {
        if (query == null) return Map.of();
        Map<String, List<String>> parameters = new TreeMap<>();
        for (String pair : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            parameters
                    .computeIfAbsent(URLDecoder.decode(parts[0], UTF_8), _ -> new ArrayList<>())
                    .add(parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "");
        }
        return parameters;
    }

    private static Map<String, String> headers(org.eclipse.jetty.server.Request incoming) {
        Map<String, String> headers = new TreeMap<>();
        for (HttpField field : incoming.getHeaders()) {
            if (field.getLowerCaseName().startsWith("x-nomad-")
                    || field.getHeader() == HttpHeader.UPGRADE
                    || field.getHeader() == HttpHeader.AUTHORIZATION)
                headers.put(field.getLowerCaseName(), field.getValue());
        }
        return headers;
    }
}
