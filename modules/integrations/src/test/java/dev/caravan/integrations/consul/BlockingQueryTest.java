package dev.caravan.integrations.consul;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.caravan.integrations.http.Call;
import dev.caravan.integrations.http.StatusException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class BlockingQueryTest {
    private record Reply(int status, long index, long lastContactMillis) {}

    private final Queue<Reply> replies = new LinkedBlockingQueue<>();
    private final List<String> asked = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private ConsulClient client;
    private BlockingQuery query;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        client = new ConsulClient(
                ConsulConfig.at("127.0.0.1:" + server.getAddress().getPort()));
        query = new BlockingQuery(client, Call.get("/v1/kv/a b"), Caller.AGENT);
    }

    @AfterEach
    void stop() {
        client.close();
        server.stop(0);
    }

    @Test
    void indexThatFallsStartsAfreshAndZeroStillBlocks() throws Exception {
        for (long index : new long[] {9, 4, 0, 1}) {
            replies.add(new Reply(200, index, 0));
            query.next();
        }

        assertThat(asked).containsExactly("stale=true", "stale=true&index=9", "stale=true", "stale=true&index=1");
    }

    @Test
    void absenceIsAnAnswerAndARefusalIsNot() throws Exception {
        replies.add(new Reply(404, 7, 0));
        assertThat(query.next().value()).isNull();
        for (int status : new int[] {401, 403, 429, 500}) {
            replies.add(new Reply(status, 7, 0));
            assertThatThrownBy(query::next)
                    .isInstanceOf(StatusException.class)
                    .hasMessageContaining("status " + status);
        }

        assertThat(asked.subList(1, 3)).containsExactly("stale=true&index=7", "stale=true");
    }

    @Test
    void serverThatIsTooFarBehindIsNotBelieved() throws Exception {
        replies.addAll(List.of(new Reply(404, 1, 1L << 50), new Reply(200, 2, 0)));

        assertThat(query.next().number()).isEqualTo(2);
        assertThat(asked).containsExactly("stale=true", "");
    }

    private void answer(HttpExchange exchange) throws IOException {
        Reply reply = replies.remove();
        asked.add(requireNonNullElse(exchange.getRequestURI().getQuery(), "").replaceFirst("&wait=.*", ""));
        exchange.getResponseHeaders().add("X-Consul-Index", String.valueOf(reply.index));
        exchange.getResponseHeaders().add("X-Consul-LastContact", String.valueOf(reply.lastContactMillis));
        exchange.sendResponseHeaders(reply.status, 0);
        try (exchange) {
            exchange.getResponseBody().write(String.valueOf(reply.index).getBytes(UTF_8));
        }
    }
}
