package dev.caravan.state.backup;

import dev.caravan.state.State;
import dev.caravan.state.StateFormat;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * Cuts the state into MessagePack byte strings, each after a type that Nomad does not have. So its
 * {@code snapshot inspect} can walk the file, and its {@code restore} refuses it.
 */
final class Framing {
    private static final int EMPTY_MAP = 0x80;
    private static final short PIECE = 0x7FC6;
    private static final int PIECE_BYTES = 1 << 20;

    private Framing() {}

    /** Returns how many bytes it wrote, and leaves the stream open. */
    static long write(State state, OutputStream out) throws IOException {
        out.write(EMPTY_MAP);
        Pieces pieces = new Pieces(new DataOutputStream(out));
        OutputStream buffered = new BufferedOutputStream(pieces, PIECE_BYTES);
        StateFormat.writeSnapshot(state, buffered);
        buffered.flush();
        return 1 + pieces.written;
    }

    static State read(InputStream in) throws IOException {
        var data = new DataInputStream(new BufferedInputStream(in));
        data.mark(3);
        if (data.read() != EMPTY_MAP || data.readShort() != PIECE) {
            throw new IOException("it was saved by Nomad, whose state Caravan cannot read");
        }
        data.reset();
        data.skipNBytes(1);
        return StateFormat.readSnapshot(new Joined(data));
    }

    private static final class Pieces extends OutputStream {
        private final DataOutputStream out;
        long written;

        Pieces(DataOutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.writeShort(PIECE);
            out.writeInt(length);
            out.write(bytes, offset, length);
            written += Short.BYTES + Integer.BYTES + length;
        }
    }

    private static final class Joined extends InputStream {
        private final DataInputStream in;
        private int left;

        Joined(DataInputStream in) {
            this.in = in;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            while (left <= 0) {
                if (in.read() < 0) return -1;
                in.skipNBytes(1);
                left = in.readInt();
            }
            int count = in.read(bytes, offset, Math.min(length, left));
            left -= Math.max(0, count);
            return count;
        }
    }
}
