package dev.caravan.text;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An IP address and the length of its network's prefix. It is only ever read from a literal, never looked up.
 *
 * @param width 32 or 128
 */
public record Cidr(BigInteger address, int length, int width) {
    public static Cidr of(InetAddress address, int length) {
        return new Cidr(new BigInteger(1, address.getAddress()), length, address.getAddress().length * Byte.SIZE);
    }

    /** The network that holds this address alone. */
    public static Cidr of(InetAddress address) {
        return of(address, address.getAddress().length * Byte.SIZE);
    }

    /** @throws IllegalArgumentException if the text has another form */
    public static Cidr parse(String text) {
        int slash = text.indexOf('/');
        try {
            // Java would read "10" as 0.0.0.10.
            if (text.matches("((\\d{1,3}\\.){3}\\d{1,3}|[\\p{XDigit}.]*:[\\p{XDigit}:.]+)/\\d{1,3}")) {
                Cidr found = of(
                        InetAddress.ofLiteral(text.substring(0, slash)), Integer.parseInt(text.substring(slash + 1)));
                if (found.length <= found.width) return found;
            }
        } catch (IllegalArgumentException _) {
            // Reported below.
        }
        throw new IllegalArgumentException("\"" + text + "\" is not a CIDR block such as 10.0.0.0/8");
    }

    public boolean isV4() {
        return width == Integer.SIZE;
    }

    /** How many addresses its network has. */
    public BigInteger size() {
        return BigInteger.ONE.shiftLeft(width - length);
    }

    /** The first of them. */
    public BigInteger network() {
        return networkOf(address);
    }

    public boolean contains(Cidr other) {
        return width == other.width && networkOf(other.address).equals(network());
    }

    public String addressText() {
        return write(address);
    }

    public String maskText() {
        return write(size().negate());
    }

    /** Spells an address of this family: IPv6 with its longest run of zeros left out. */
    public String write(BigInteger value) {
        if (isV4()) return groups(value, 4, Byte.SIZE, 10).collect(joining("."));
        String full = groups(value, 8, Short.SIZE, 16).collect(joining(":", ":", ":"));
        for (int zeros = 8; zeros >= 2; zeros--) {
            String run = ":" + "0:".repeat(zeros);
            if (full.contains(run)) return full.replaceFirst(run, "::").replaceAll("^:(?!:)|(?<!:):$", "");
        }
        return full.substring(1, full.length() - 1);
    }

    @Override
    public String toString() {
        return addressText() + "/" + length;
    }

    private BigInteger networkOf(BigInteger value) {
        return value.andNot(size().subtract(BigInteger.ONE));
    }

    private static Stream<String> groups(BigInteger value, int count, int bits, int radix) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i ->
                        Integer.toString(value.shiftRight((count - i) * bits).intValue() & ((1 << bits) - 1), radix));
    }
}
