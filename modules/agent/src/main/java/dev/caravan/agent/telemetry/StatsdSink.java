package dev.caravan.agent.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.agent.config.TelemetrySection;
import dev.caravan.model.metrics.Series;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends figures to statsd or DogStatsD over UDP, or to statsite over TCP. A collector that is slow or gone loses figures,
 * and holds up nothing.
 */
final class StatsdSink implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StatsdSink.class);
    private static final int FIGURES_KEPT = 100_000;

    /** Fits an Ethernet frame. */
    private static final int PACKET_BYTES = 1400;

    private static final Duration LINGER = Duration.ofMillis(100);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(2);
    private static final Pattern NOT_IN_NAMES = Pattern.compile("[:|@#,\\s]");
    private static final Pattern NOT_IN_TAGS = Pattern.compile("[|#,\\s]");

    enum Type {
        GAUGE("g"),
        COUNTER("c"),
        TIMER("ms");

        final String code;

        Type(String code) {
            this.code = code;
        }
    }

    private record Figure(Type type, Series series, double value) {}

    private final TelemetrySection.Sink config;
    private final BlockingQueue<Figure> queue = new LinkedBlockingQueue<>(FIGURES_KEPT);
    private final Thread sender = Thread.ofVirtual().name("telemetry-sink").unstarted(this::run);

    private StatsdSink(TelemetrySection.Sink config) {
        this.config = config;
    }

    static StatsdSink open(TelemetrySection.Sink config) {
        StatsdSink sink = new StatsdSink(config);
        sink.sender.start();
        return sink;
    }

    void offer(Type type, Series series, double value) {
        var _ = queue.offer(new Figure(type, series, value));
    }

    private void run() {
        try {
            for (boolean warned = false; ; warned = true) {
                try (WritableByteChannel channel = connect()) {
                    while (true) sendSome(channel);
                } catch (IOException e) {
                    if (Thread.interrupted()) return;
                    if (!warned)
                        LOG.warn("cannot send metrics to {}, and will keep trying: {}", config.address(), e.toString());
                }
                Thread.sleep(RETRY_PAUSE);
                queue.clear();
            }
        } catch (InterruptedException _) {
            // The agent is stopping.
        }
    }

    /** The name is looked up anew each time, since a collector may move. */
    private WritableByteChannel connect() throws IOException {
        InetSocketAddress address = new InetSocketAddress(
                InetAddress.getByName(config.address().host()), config.address().port());
        if (config.protocol() == TelemetrySection.Protocol.STATSITE) return SocketChannel.open(address);
        DatagramChannel channel = DatagramChannel.open();
        try {
            return channel.connect(address);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    private void sendSome(WritableByteChannel channel) throws IOException, InterruptedException {
        List<Figure> figures = new ArrayList<>(List.of(queue.take()));
        Thread.sleep(LINGER);
        queue.drainTo(figures);
        ByteArrayOutputStream packet = new ByteArrayOutputStream();
        for (Figure figure : figures) {
            byte[] line = line(figure).getBytes(UTF_8);
            if (packet.size() > 0 && packet.size() + line.length > PACKET_BYTES) flush(packet, channel);
            packet.writeBytes(line);
        }
        flush(packet, channel);
    }

    private static void flush(ByteArrayOutputStream packet, WritableByteChannel channel) throws IOException {
        for (ByteBuffer bytes = ByteBuffer.wrap(packet.toByteArray()); bytes.hasRemaining(); ) channel.write(bytes);
        packet.reset();
    }

    /** Only DogStatsD knows labels. For the others, their values are added to the name. */
    private String line(Figure figure) {
        Series series = figure.series();
        String measure = ":" + Decimals.plain(figure.value()) + "|" + figure.type().code;
        if (config.protocol() != TelemetrySection.Protocol.DATADOG) {
            String name = Stream.concat(Stream.of(series.name()), LabelOrder.valuesOf(series.labels()))
                    .collect(Collectors.joining("."));
            return NOT_IN_NAMES.matcher(name).replaceAll("_") + measure + "\n";
        }
        String tags = Stream.concat(
                        config.tags().stream(),
                        series.labels().entrySet().stream().map(label -> label.getKey() + ":" + label.getValue()))
                .map(tag -> NOT_IN_TAGS.matcher(tag).replaceAll("_"))
                .collect(Collectors.joining(","));
        return series.name() + measure + (tags.isEmpty() ? "" : "|#" + tags) + "\n";
    }

    @Override
    public void close() {
        sender.interrupt();
    }
}
