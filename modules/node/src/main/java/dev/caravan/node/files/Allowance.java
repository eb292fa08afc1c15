package dev.caravan.node.files;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** How many bytes or files a piece of work may still use. Spending also stops a thread that has been interrupted. */
public final class Allowance {
    private static final int BUFFER_BYTES = 64 << 10;

    private final long limit;
    private final String setting;
    private long spent;

    /** @param limit zero for none */
    public Allowance(long limit, String setting) {
        this.limit = limit;
        this.setting = setting;
    }

    public static Allowance unlimited() {
        return new Allowance(0, "");
    }

    /** Writes a file, and counts its bytes. */
    public void copy(InputStream content, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            byte[] buffer = new byte[BUFFER_BYTES];
            for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                spend(count);
                out.write(buffer, 0, count);
            }
        }
    }

    public void spend(long amount) throws IOException {
        if (Thread.currentThread().isInterrupted()) throw new InterruptedIOException("given up");
        spent += amount;
        if (limit > 0 && spent > limit) throw new IOException("it exceeds this node's " + setting + " of " + limit);
    }
}
