package dev.caravan.hcl.function;

import dev.caravan.hcl.value.Sequence;
import dev.caravan.hcl.value.Value;
import dev.caravan.hcl.value.ValueException;
import dev.caravan.text.Cidr;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions over CIDR prefixes. Nothing here looks a name up. */
final class NetworkFunctions {
    private NetworkFunctions() {}

    static @Nullable Builtin find(String name) {
        return switch (name) {
            case "cidrhost" -> Builtin.of((prefix, number) -> Value.of(host(network(prefix), number.asInteger())));
            case "cidrnetmask" -> Builtin.of(prefix -> Value.of(network(prefix).maskText()));
            case "cidrsubnet" ->
                Builtin.of((prefix, bits, number) -> Value.of(subnet(network(prefix), bits.asInt(), number.asInteger())
                        .toString()));
            case "cidrsubnets" ->
                Builtin.atLeast(1, all -> subnets(network(all.getFirst()), all.subList(1, all.size())));
            default -> null;
        };
    }

    /** Consecutive subnets, each starting at the first free address that suits its size. */
    private static Value subnets(Cidr prefix, List<Value> extraBits) {
        List<Value> subnets = new ArrayList<>();
        BigInteger used = BigInteger.ZERO;
        for (Value bits : extraBits) {
            BigInteger size = subnet(prefix, bits.asInt(), BigInteger.ZERO).size();
            BigInteger number = used.add(size).subtract(BigInteger.ONE).divide(size);
            subnets.add(Value.of(subnet(prefix, bits.asInt(), number).toString()));
            used = number.add(BigInteger.ONE).multiply(size);
        }
        return Sequence.list(subnets);
    }

    private static Cidr network(Value prefix) {
        try {
            Cidr written = Cidr.parse(prefix.asString());
            return new Cidr(written.network(), written.length(), written.width());
        } catch (IllegalArgumentException e) {
            throw new ValueException("\"" + prefix.asString() + "\" is not a prefix such as 10.0.0.0/16");
        }
    }

    /** A negative number counts back from the end. */
    private static String host(Cidr prefix, BigInteger number) {
        BigInteger offset = number.signum() < 0 ? prefix.size().add(number) : number;
        if (offset.signum() < 0 || offset.compareTo(prefix.size()) >= 0)
            throw new ValueException(prefix + " has no host " + number);
        return prefix.write(prefix.address().add(offset));
    }

    private static Cidr subnet(Cidr prefix, int extraBits, BigInteger number) {
        int hostBits = prefix.width() - prefix.length();
        if (extraBits < 0 || extraBits > hostBits)
            throw new ValueException(prefix + " cannot be extended by " + extraBits + " bits");
        if (number.signum() < 0 || number.bitLength() > extraBits)
            throw new ValueException(prefix + " has no room for subnet " + number + " of " + extraBits + " more bits");
        return new Cidr(
                prefix.address().add(number.shiftLeft(hostBits - extraBits)),
                prefix.length() + extraBits,
                prefix.width());
    }
}
