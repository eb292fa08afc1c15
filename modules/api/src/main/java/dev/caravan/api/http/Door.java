package dev.caravan.api.http;

import static java.util.Objects.requireNonNullElse;

import dev.caravan.api.audit.Arrival;
import dev.caravan.api.audit.Audit;
import dev.caravan.api.audit.AuditTrail;
import dev.caravan.text.HostPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/**
 * The way from one HTTP request to the router, through the audit log.
 *
 * @param arrival null while that is off
 */
record Door(Router router, Audit audit, @Nullable Arrival arrival) implements Handler {
    static Door of(org.eclipse.jetty.server.Request incoming, Router router, Audit audit) {
        if (!audit.isOn()) return new Door(router, audit, null);
        var arrival = new Arrival(
                incoming.getMethod(),
                incoming.getHttpURI().getPath(),
                requireNonNullElse(incoming.getHttpURI().getQuery(), ""),
                JettyExchange.hasBody(incoming),
                textOf(incoming.getConnectionMetaData().getRemoteSocketAddress()),
                requireNonNullElse(incoming.getHeaders().get(HttpHeader.USER_AGENT), ""),
                textOf(incoming.getConnectionMetaData().getLocalSocketAddress()));
        return new Door(router, audit, arrival);
    }

    @Override
    public Reply handle(Request request) throws IOException, InterruptedException {
        return arrival == null
                ? router.handle(request)
                : trail(arrival, request.token()).around(() -> router.handle(request));
    }

    /** For a request that does not get as far as the router. */
    Reply refuse(String token, HttpError error) throws IOException, InterruptedException {
        Reply reply = Reply.text(error.status(), String.valueOf(error.getMessage()));
        return arrival == null ? reply : trail(arrival, token).around(() -> reply);
    }

    private AuditTrail trail(Arrival of, String token) {
        return new AuditTrail(audit, of, token, router.authenticator());
    }

    private static String textOf(@Nullable SocketAddress address) {
        return address instanceof InetSocketAddress internet
                ? new HostPort(internet.getAddress().getHostAddress(), internet.getPort()).toString()
                : "task API";
    }
}
