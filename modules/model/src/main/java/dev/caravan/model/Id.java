package dev.caravan.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A UUID, held as two longs. IDs sort as their text does, so all those with one prefix lie in one range. */
public record Id(long high, long low) implements Comparable<Id> {
    private static final int DIGITS = 32;
    public static final int TEXT_LENGTH = 36;
    private static final int SHORT_LENGTH = 8;

    /** The IDs from {@code first} to {@code last}, both included. */
    public record Range(Id first, Id last) {
        public boolean contains(Id id) {
            return first.compareTo(id) <= 0 && id.compareTo(last) <= 0;
        }
    }

    public static Id random(RandomGenerator random) {
        return new Id(random.nextLong(), random.nextLong());
    }

    /** The same ID for the same text, on every server. */
    public static Id hashOf(String text) {
        UUID hash = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
        return new Id(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }

    /**
     * Reads the usual 36 characters.
     *
     * @throws IllegalArgumentException if the text is anything else
     */
    public static Id parse(String text) {
        Id id = text.length() == TEXT_LENGTH && hasDashes(text) ? pad(text, 0) : null;
        if (id == null) {
            throw new IllegalArgumentException("\"" + text + "\" is not a UUID");
        }
        return id;
    }

    /** Like {@link #parse}, but empty for text that is no UUID. */
    public static Optional<Id> tryParse(String text) {
        return Optional.ofNullable(text.length() == TEXT_LENGTH && hasDashes(text) ? pad(text, 0) : null);
    }

    /** The IDs that begin with these hex digits, among which dashes are ignored; empty if no ID can. */
    public static Optional<Range> prefixRange(String prefix) {
        Id first = pad(prefix, 0);
        Id last = pad(prefix, 0xf);
        return first == null || last == null ? Optional.empty() : Optional.of(new Range(first, last));
    }

    private static boolean hasDashes(String text) {
        for (int i = 0; i < TEXT_LENGTH; i++) {
            if (isDashPosition(i) != (text.charAt(i) == '-')) {
                return false;
            }
        }
        return true;
    }

    private static boolean isDashPosition(int i) {
        return i == 8 || i == 13 || i == 18 || i == 23;
    }

    private static @Nullable Id pad(String prefix, int filler) {
        String digits = prefix.replace("-", "");
        if (digits.length() > DIGITS) {
            return null;
        }
        long high = 0;
        long low = 0;
        for (int i = 0; i < DIGITS; i++) {
            if (i < digits.length() && !HexFormat.isHexDigit(digits.charAt(i))) {
                return null;
            }
            high = high << 4 | low >>> 60;
            low = low << 4 | (i < digits.length() ? HexFormat.fromHexDigit(digits.charAt(i)) : filler);
        }
        return new Id(high, low);
    }

    /** The first eight digits, as the CLI shows them. */
    public String shortForm() {
        return toString().substring(0, SHORT_LENGTH);
    }

    /** What {@link #toString} gives, as ASCII. */
    public void writeText(byte[] into) {
        int position = 0;
        for (int digit = 0; digit < DIGITS; digit++) {
            if (isDashPosition(position)) into[position++] = '-';
            long half = digit < DIGITS / 2 ? high : low;
            into[position++] = (byte) "0123456789abcdef".charAt((int) (half >>> (60 - 4 * (digit % 16))) & 0xf);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Id id && high == id.high && low == id.low;
    }

    /** Spelled out, as is equals, since a record's own is slow until the JIT has compiled it. */
    @Override
    public int hashCode() {
        return 31 * Long.hashCode(high) + Long.hashCode(low);
    }

    @Override
    public int compareTo(Id other) {
        return high != other.high ? Long.compareUnsigned(high, other.high) : Long.compareUnsigned(low, other.low);
    }

    @Override
    public String toString() {
        return new UUID(high, low).toString();
    }
}
