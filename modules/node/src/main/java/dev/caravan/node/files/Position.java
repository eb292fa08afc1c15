package dev.caravan.node.files;

/** Where to start reading: so many bytes after the start, or before the end. */
public record Position(long offset, boolean fromEnd) {
    public static final Position START = new Position(0, false);

    long within(long size) {
        return Math.clamp(fromEnd ? size - offset : offset, 0, size);
    }
}
