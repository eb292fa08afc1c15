package dev.caravan.api.http;

import java.io.IOException;
import java.util.concurrent.Executor;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;

/** Answers a connection over the limit with a 429, whatever it asks. */
final class TooManyConnections extends AbstractConnection {
    private static final String REASON =
            "Your address has too many open connections: see limits.http_max_conns_per_client\n";
    private static final String REPLY = String.join(
            "\r\n",
            "HTTP/1.1 429 Too Many Requests",
            "Content-Type: text/plain",
            "Content-Length: " + REASON.length(),
            "Connection: close",
            "",
            REASON);
    private static final int BUFFER_BYTES = 4096;

    TooManyConnections(EndPoint endPoint, Executor executor) {
        super(endPoint, executor);
    }

    @Override
    public void onOpen() {
        super.onOpen();
        getEndPoint().write(Callback.from(this::awaitHangUp, getEndPoint()::close), BufferUtil.toBuffer(REPLY));
    }

    /** To close with the request unread would reset the connection, and the reply could be lost. */
    private void awaitHangUp() {
        getEndPoint().shutdownOutput();
        fillInterested();
    }

    @Override
    public void onFillable() {
        try {
            if (getEndPoint().fill(BufferUtil.allocate(BUFFER_BYTES)) < 0) close();
            else fillInterested();
        } catch (IOException _) {
            close();
        }
    }
}
