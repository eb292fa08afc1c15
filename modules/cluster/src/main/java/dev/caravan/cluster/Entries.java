package dev.caravan.cluster;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How commands are packed into Raft's entries, which must stay small. An entry is either a batch (a marker, then each
 * command after its length) or a piece of one large command (a marker, the whole length, an offset, the bytes).
 *
 * <p>An instance unpacks the entries of one log, in order.
 */
final class Entries {
    static final int MAX_PAYLOAD_BYTES = 1 << 20;
    static final int OVERHEAD_BYTES = Integer.BYTES;

    private static final byte BATCH = 1;
    private static final byte PIECE = 2;

    private @Nullable ByteBuffer partial;
    private long partialTerm;

    static byte[] batch(List<byte[]> commands) {
        int size = commands.stream()
                .mapToInt(command -> OVERHEAD_BYTES + command.length)
                .sum();
        ByteBuffer entry = ByteBuffer.allocate(1 + size).put(BATCH);
        commands.forEach(command -> entry.putInt(command.length).put(command));
        return entry.array();
    }

    static byte[] piece(byte[] command, int offset) {
        int length = Math.min(MAX_PAYLOAD_BYTES, command.length - offset);
        return ByteBuffer.allocate(1 + 2 * Integer.BYTES + length)
                .put(PIECE)
                .putInt(command.length)
                .putInt(offset)
                .put(command, offset, length)
                .array();
    }

    /** The commands that this entry completes. Pieces whose leader fell before the last one are dropped. */
    List<byte[]> unpack(ByteBuffer entry, long term) {
        byte marker = entry.get();
        if (marker == PIECE) return assemble(entry, term);
        if (marker != BATCH) throw new IllegalStateException("the log has an entry of unknown kind " + marker);
        partial = null;
        List<byte[]> commands = new ArrayList<>();
        while (entry.hasRemaining()) {
            commands.add(new byte[entry.getInt()]);
            entry.get(commands.getLast());
        }
        return commands;
    }

    /** Whether a command is half read, so that a snapshot now would lose its first pieces. */
    boolean isMidCommand() {
        return partial != null;
    }

    void reset() {
        partial = null;
    }

    private List<byte[]> assemble(ByteBuffer piece, long term) {
        int length = piece.getInt();
        int offset = piece.getInt();
        ByteBuffer command = offset == 0 ? ByteBuffer.allocate(length) : partial;
        partial = null;
        if (command == null || command.position() != offset || (offset > 0 && term != partialTerm)) return List.of();
        if (!command.put(piece).hasRemaining()) return List.of(command.array());
        partial = command;
        partialTerm = term;
        return List.of();
    }
}
