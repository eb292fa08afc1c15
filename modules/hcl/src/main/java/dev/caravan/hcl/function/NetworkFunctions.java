package dev.caravan.hcl.function;

import static java.util.stream.Collectors.joining;

import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions over CIDR prefixes. Nothing here looks a name up. */
final class NetworkFunctions {
    private NetworkFunctions() {}

    static @Nullable Builtin find(String name) {
        return switch (name) {
            case "cidrhost" ->
                Builtin.of((prefix, number) -> Value.of(Prefix.parse(prefix).host(number.asInteger())));
            case "cidrnetmask" ->
                Builtin.of(prefix -> Value.of(Prefix.parse(prefix).mask()));
            case "cidrsubnet" ->
                Builtin.of((prefix, bits, number) -> Value.of(Prefix.parse(prefix)
                        .subnet(bits.asInt(), number.asInteger())
                        .toString()));
            case "cidrsubnets" ->
                Builtin.atLeast(1, all -> subnets(Prefix.parse(all.getFirst()), all.subList(1, all.size())));
            default -> null;
        };
    }

    /** Consecutive subnets, each starting at the first free address that suits its size. */
    private static Value subnets(Prefix prefix, List<Value> extraBits) {
        List<Value> subnets = new ArrayList<>();
        BigInteger used = BigInteger.ZERO;
        for (Value bits : extraBits) {
            BigInteger size = prefix.subnet(bits.asInt(), BigInteger.ZERO).size();
            BigInteger number = used.add(size).subtract(BigInteger.ONE).divide(size);
            subnets.add(Value.of(prefix.subnet(bits.asInt(), number).toString()));
            used = number.add(BigInteger.ONE).multiply(size);
        }
        return Sequence.list(subnets);
    }

    private record Prefix(BigInteger base, int length, int width) {
        static Prefix parse(Value value) {
            String text = value.asString();
            var invalid = new ValueException("\"" + text + "\" is not a prefix such as 10.0.0.0/16");
            if (!text.matches("((\\d{1,3}\\.){3}\\d{1,3}|[\\p{XDigit}.]*:[\\p{XDigit}:.]+)/\\d{1,3}")) throw invalid;
            int slash = text.indexOf('/');
            byte[] address;
            try {
                address = InetAddress.ofLiteral(text.substring(0, slash)).getAddress();
            } catch (IllegalArgumentException e) {
                throw invalid;
            }
            int length = Integer.parseInt(text.substring(slash + 1));
            int hostBits = address.length * Byte.SIZE - length;
            if (hostBits < 0) throw invalid;
            return new Prefix(
                    new BigInteger(1, address).shiftRight(hostBits).shiftLeft(hostBits), length, length + hostBits);
        }

        BigInteger size() {
            return BigInteger.ONE.shiftLeft(width - length);
        }

        /** A negative number counts back from the end. */
        String host(BigInteger number) {
            BigInteger offset = number.signum() < 0 ? size().add(number) : number;
            if (offset.signum() < 0 || offset.compareTo(size()) >= 0)
                throw new ValueException(this + " has no host " + number);
            return address(base.add(offset));
        }

        String mask() {
            return address(BigInteger.ONE.shiftLeft(width).subtract(size()));
        }

        Prefix subnet(int extraBits, BigInteger number) {
            if (extraBits < 0 || extraBits > width - length) {
                throw new ValueException(this + " cannot be extended by " + extraBits + " bits");
            }
            if (number.signum() < 0 || number.bitLength() > extraBits) {
                throw new ValueException(
                        this + " has no room for subnet " + number + " of " + extraBits + " more bits");
            }
            return new Prefix(base.add(number.shiftLeft(width - length - extraBits)), length + extraBits, width);
        }

        private String address(BigInteger value) {
            if (width == Integer.SIZE) return groups(value, 4, Byte.SIZE, 10).collect(joining("."));
            String full = groups(value, 8, Short.SIZE, 16).collect(joining(":", ":", ":"));
            for (int zeros = 8; zeros >= 2; zeros--) {
                String run = ":" + "0:".repeat(zeros);
                if (full.contains(run)) return full.replaceFirst(run, "::").replaceAll("^:(?!:)|(?<!:):$", "");
            }
            return full.substring(1, full.length() - 1);
        }

        private static Stream<String> groups(BigInteger value, int count, int bits, int radix) {
            return IntStream.rangeClosed(1, count)
                    .mapToObj(i -> Integer.toString(
                            value.shiftRight((count - i) * bits).intValue() & ((1 << bits) - 1), radix));
        }

        @Override
        public String toString() {
            return address(base) + "/" + length;
        }
    }
}
