package dev.caravan.node.fingerprint;

import java.net.InetAddress;

/** A block of addresses, such as 10.0.0.0/8. */
public record Cidr(InetAddress network, int prefixBits) {
    /** Throws {@link IllegalArgumentException} if the text has another form. */
    public static Cidr parse(String text) {
        String[] parts = text.split("/", -1);
        try {
            InetAddress network = InetAddress.ofLiteral(parts[0]);
            // Java would read "10" as 0.0.0.10.
            boolean whole = parts[0].contains(":") || parts[0].split("\\.", -1).length == 4;
            int bits = whole && parts.length == 2 ? Integer.parseInt(parts[1]) : -1;
            if (bits >= 0 && bits <= network.getAddress().length * Byte.SIZE) return new Cidr(network, bits);
        } catch (IllegalArgumentException _) {
            // Reported below.
        }
        throw new IllegalArgumentException("\"" + text + "\" is not a CIDR block such as 10.0.0.0/8");
    }

    public boolean contains(InetAddress address) {
        byte[] ours = network.getAddress();
        byte[] theirs = address.getAddress();
        if (ours.length != theirs.length) return false;
        for (int bit = 0; bit < prefixBits; bit++) {
            if (((ours[bit / Byte.SIZE] ^ theirs[bit / Byte.SIZE]) & (0x80 >> (bit % Byte.SIZE))) != 0) return false;
        }
        return true;
    }
}
