package dev.caravan.hcl.source;

/** The bounds that keep time and memory in check whatever the input. {@code docs/hcl.md} states them for users. */
public final class Limits {
    public static final int FILE_BYTES = 16 << 20;
    public static final int TOKENS = 2_000_000;
    /** How deeply blocks, brackets, templates and values may nest. */
    public static final int NESTING = 128;
    /** How deep evaluation may go, through operators and through definitions that refer to each other. */
    public static final int EVALUATION_DEPTH = 512;

    public static final long EVALUATION_STEPS = 10_000_000;
    public static final int BLOCKS = 250_000;
    /** The size of one value, counting a character as one byte and each element as {@link #ELEMENT_BYTES}. */
    public static final long VALUE_BYTES = 64 << 20;

    public static final int ELEMENT_BYTES = 32;
    public static final int RANGE_LENGTH = 100_000;
    /** The digits that a number may have on either side of its point. */
    public static final int NUMBER_DIGITS = 1000;

    private Limits() {}
}
