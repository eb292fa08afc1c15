package dev.caravan.api.http;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.Json;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.server.ServerWebSocketContainer;

/**
 * Serves requests for a WebSocket. A browser can send its token only as the first message, so the socket is opened
 * before the request is routed, and a refusal is the reason in its closing frame.
 */
final class WebSockets {
    private static final int MAX_MESSAGE_BYTES = 4 << 20;
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(15);

    record Handshake(
            @Json("version") int version,
            @Json("auth_token") String authToken) {}

    private WebSockets() {}

    /** A browser lets any page open a WebSocket to anywhere, and only says in {@code Origin} which page it was. */
    static boolean isFromOwnOrigin(org.eclipse.jetty.server.Request incoming) {
        String origin = incoming.getHeaders().get(HttpHeader.ORIGIN);
        if (origin == null) return true;
        try {
            String authority = new URI(origin).getRawAuthority();
            return authority != null
                    && authority.equalsIgnoreCase(incoming.getHeaders().get(HttpHeader.HOST));
        } catch (URISyntaxException _) {
            return false;
        }
    }

    /** False if the request is not a proper one for a WebSocket, and so is still to be answered. */
    static boolean accept(
            org.eclipse.jetty.server.Request incoming,
            Response response,
            Callback callback,
            Request request,
            Handler router) {
        return container(incoming)
                .upgrade(
                        (_, upgraded, _) -> {
                            upgraded.setExtensions(List.of());
                            return new WebSocketConversation(user -> serve(user, request, router));
                        },
                        incoming,
                        response,
                        callback);
    }

    /** Made on first use, which keeps it out of the agent's start. */
    private static synchronized ServerWebSocketContainer container(org.eclipse.jetty.server.Request incoming) {
        var container = ServerWebSocketContainer.ensure(
                incoming.getConnectionMetaData().getConnector().getServer());
        container.setIdleTimeout(IDLE_TIMEOUT);
        container.setMaxTextMessageSize(MAX_MESSAGE_BYTES);
        container.setMaxBinaryMessageSize(MAX_MESSAGE_BYTES);
        return container;
    }

    private static void serve(WebSocketConversation user, Request request, Handler router) {
        try {
            Reply reply = router.handle(request.flag("ws_handshake", false) ? withToken(request, user) : request);
            if (reply.body() instanceof Reply.Spoken(var speaker)) {
                speaker.talk(user);
            } else {
                user.refuse(reply.status(), reasonIn(reply));
            }
        } catch (HttpError e) {
            user.refuse(e.status(), String.valueOf(e.getMessage()));
        } catch (IOException | InterruptedException e) {
            user.end(e.toString());
        } finally {
            user.end("");
        }
    }

    private static Request withToken(Request request, Conversation user) {
        try {
            Handshake handshake = JsonCodec.read(Handshake.class, requireNonNullElse(user.receive(), new byte[0]));
            if (handshake.version() != 1)
                throw HttpError.badRequest("unexpected handshake version " + handshake.version());
            return handshake.authToken().isEmpty() ? request : request.withToken(handshake.authToken());
        } catch (CodecException e) {
            throw HttpError.badRequest("the handshake is not valid: " + e.getMessage());
        }
    }

    private static String reasonIn(Reply reply) throws IOException, InterruptedException {
        if (reply.status() >= 400) return reply.readText();
        reply.discard();
        return "this route does not speak WebSocket";
    }
}
