package dev.caravan.benchmarks;

import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.server.leader.Leader;
import dev.caravan.state.Proposal;
import dev.caravan.state.StateFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The rate that the log alone would allow, if deciding cost nothing: encoding each entry, and an fsync of it. */
public final class Limit {
    private static final Duration EACH = Duration.ofSeconds(2);

    private interface Step {
        void run() throws IOException;
    }

    private Limit() {}

    public static void main(String[] args) throws IOException {
        Workbench workbench = new Workbench(5000);
        for (int count : new int[] {1000, 1}) {
            Leader.Batch batch = workbench.place(count).getFirst();
            List<Proposal> proposals = proposalsIn(batch.entry());
            double encoding = secondsFor(() -> {
                var entry = new StateFormat.EntryWriter(batch.base());
                proposals.forEach(entry::add);
                entry.finish();
            });
            double syncing = secondsToSync(batch.entry());
            System.out.printf(
                    "A job of %,d is %,d bytes: %,.0f us to encode and %,.0f us to fsync, or %,.0f placements a second%n",
                    count, batch.entry().length, encoding * 1e6, syncing * 1e6, count / (encoding + syncing));
        }
    }

    private static List<Proposal> proposalsIn(byte[] entry) {
        try (BinaryCodec.Reader reader = BinaryCodec.reader(new ByteArrayInputStream(entry))) {
            reader.read(Object.class); // the header
            List<Proposal> proposals = new ArrayList<>();
            while (reader.hasNext()) proposals.add(reader.read(Proposal.class));
            return proposals;
        }
    }

    private static double secondsToSync(byte[] entry) throws IOException {
        Path path = Files.createTempFile("caravan-limit", "");
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            return secondsFor(() -> {
                file.write(ByteBuffer.wrap(entry));
                file.force(false);
            });
        }
    }

    /** The mean of a second round, since the first warms up. */
    private static double secondsFor(Step step) throws IOException {
        repeat(step);
        return EACH.toNanos() / 1e9 / repeat(step);
    }

    private static int repeat(Step step) throws IOException {
        int times = 0;
        for (long start = System.nanoTime(); System.nanoTime() - start < EACH.toNanos(); times++) step.run();
        return times;
    }
}
