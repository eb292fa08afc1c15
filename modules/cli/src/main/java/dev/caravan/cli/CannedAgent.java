package dev.caravan.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.text.HostPort;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;

/** Answers requests on a loopback port of its own with prepared JSON. It stands in for an agent in training and tests. */
final class CannedAgent implements AutoCloseable {
    /** @param target the path and the query */
    record Request(String method, String target, Map<String, String> headers, String body) {}

    private record Reply(int status, String body) {}

    private final ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final Map<String, Deque<Reply>> replies = new ConcurrentHashMap<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();

    CannedAgent() throws IOException {
        Thread.ofPlatform().daemon().start(this::serve);
    }

    String address() {
        return "http://" + HostPort.text(socket.getInetAddress().getHostAddress(), socket.getLocalPort());
    }

    /** Adds a reply for a route such as "GET /v1/jobs". They are given in order, and the last again and again. */
    void reply(String route, int status, String body) {
        replies.computeIfAbsent(route, _ -> new ConcurrentLinkedDeque<>()).add(new Reply(status, body));
    }

    List<Request> requests() {
        return requests;
    }

    private void serve() {
        while (!socket.isClosed()) {
            try (Socket client = socket.accept()) {
                answer(read(new BufferedInputStream(client.getInputStream())), client.getOutputStream());
            } catch (IOException _) {
                // The client has gone, which it will notice itself, or the socket was closed.
            }
        }
    }

    private static Request read(InputStream in) throws IOException {
        String[] start = readLine(in).split(" ", 3);
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
            String[] parts = line.split(": ", 2);
            headers.put(parts[0], parts[1]);
        }
        byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("Content-Length", "0")));
        return new Request(start[0], start[1], headers, new String(body, UTF_8));
    }

    private static String readLine(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) throw new IOException("the request ended early");
            if (next != '\r') line.append((char) next);
        }
        return line.toString();
    }

    /** In chunks, as an agent does. */
    private void answer(Request request, OutputStream out) throws IOException {
        requests.add(request);
        Deque<Reply> queue =
                replies.get(request.method() + " " + request.target().split("\\?", 2)[0]);
        Reply reply =
                queue == null ? new Reply(404, "not found") : queue.size() > 1 ? queue.removeFirst() : queue.getFirst();
        String head =
                "HTTP/1.1 " + reply.status() + " Canned\r\nContent-Type: application/json\r\nConnection: close\r\n"
                        + "Transfer-Encoding: chunked\r\nX-Nomad-Index: " + requests.size() + "\r\n\r\n";
        String chunk = Integer.toHexString(reply.body().getBytes(UTF_8).length) + "\r\n" + reply.body() + "\r\n";
        out.write((head + chunk + "0\r\n\r\n").getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
