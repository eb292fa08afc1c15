package dev.caravan.drivers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;

/** Keeps the end of what is written to it. Safe for any thread. */
final class OutputTail extends OutputStream {
    private static final int KEPT_BYTES = 16 * 1024;

    private final byte[] ring = new byte[KEPT_BYTES];
    private long written;

    @Override
    public synchronized void write(int value) {
        ring[(int) (written++ % KEPT_BYTES)] = (byte) value;
    }

    synchronized String text() {
        byte[] tail = new byte[(int) Math.min(written, KEPT_BYTES)];
        for (int i = 0; i < tail.length; i++) tail[i] = ring[(int) ((written - tail.length + i) % KEPT_BYTES)];
        return new String(tail, UTF_8);
    }
}
