package dev.caravan.template;

import static java.util.stream.Collectors.joining;

import dev.caravan.template.value.Strings;
import dev.caravan.template.value.TemplateException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An IP address and the length of its network's prefix. It is only ever read from a literal, never looked up. */
record Prefix(BigInteger address, int length, int width) {
    static Prefix of(InetAddress address, int length) {
        return new Prefix(new BigInteger(1, address.getAddress()), length, address.getAddress().length * Byte.SIZE);
    }

    static Prefix parse(String text) {
        List<String> halves = Strings.split(text, "/", 2);
        try {
            InetAddress address = InetAddress.ofLiteral(halves.getFirst());
            int width = address.getAddress().length * Byte.SIZE;
            return of(address, halves.size() == 1 ? width : Math.clamp(Integer.parseInt(halves.getLast()), 0, width));
        } catch (IllegalArgumentException e) {
            throw new TemplateException("\"" + text + "\" is not a network such as 10.0.0.0/8");
        }
    }

    boolean isV4() {
        return width == Integer.SIZE;
    }

    BigInteger size() {
        return BigInteger.ONE.shiftLeft(width - length);
    }

    BigInteger network() {
        return address.andNot(size().subtract(BigInteger.ONE));
    }

    boolean contains(Prefix other) {
        return width == other.width
                && other.address.andNot(size().subtract(BigInteger.ONE)).equals(network());
    }

    /** Whether it lies in any of these networks, separated by spaces. */
    boolean isIn(String networks) {
        return Stream.of(networks.split(" ")).anyMatch(network -> parse(network).contains(this));
    }

    String write(BigInteger value) {
        if (isV4()) return groups(value, 4, Byte.SIZE, 10).collect(joining("."));
        String full = groups(value, 8, Short.SIZE, 16).collect(joining(":", ":", ":"));
        for (int zeros = 8; zeros >= 2; zeros--) {
            String run = ":" + "0:".repeat(zeros);
            if (full.contains(run)) return full.replaceFirst(run, "::").replaceAll("^:(?!:)|(?<!:):$", "");
        }
        return full.substring(1, full.length() - 1);
    }

    private static Stream<String> groups(BigInteger value, int count, int bits, int radix) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(i ->
                        Integer.toString(value.shiftRight((count - i) * bits).intValue() & ((1 << bits) - 1), radix));
    }

    @Override
    public String toString() {
        return write(address) + (length == width ? "" : "/" + length);
    }
}
