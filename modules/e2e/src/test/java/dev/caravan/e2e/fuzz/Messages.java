package dev.caravan.e2e.fuzz;

import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import dev.caravan.model.session.NodeMessage;
import dev.caravan.model.session.ServerMessage;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** All that one agent sends another in the binary codec. An input's first byte says which of them it is. */
final class Messages {
    private static final List<Class<?>> TYPES = List.of(
            NodeMessage.class,
            ServerMessage.class,
            dev.caravan.acl.Principal.Described.class,
            hidden("api.http.Request$Sent"),
            hidden("api.http.Tunnel$Head"),
            hidden("cluster.gossip.GossipWire$Request"),
            hidden("cluster.gossip.GossipWire$Answer"),
            hidden("cluster.membership.Report"),
            hidden("server.acl.Replication$Picture"));

    private Messages() {}

    private static Class<?> hidden(String name) {
        try {
            return Class.forName("dev.caravan." + name);
        } catch (ClassNotFoundException e) {
            throw new LinkageError(name, e);
        }
    }

    static void decode(byte[] input) {
        if (input.length > 0)
            BinaryCodec.read(
                    TYPES.get(Math.floorMod(input[0], TYPES.size())), Arrays.copyOfRange(input, 1, input.length));
    }

    static <T> byte[] encode(Class<T> type, Object message) {
        var out = new ByteArrayOutputStream();
        out.write(TYPES.indexOf(type));
        out.writeBytes(BinaryCodec.write(type, type.cast(message)));
        return out.toByteArray();
    }

    /** One of each kind, with nothing in it. */
    static List<byte[]> blanks() {
        List<byte[]> blanks = new ArrayList<>();
        for (Class<?> type : TYPES) {
            for (Class<?> kind : type.isSealed() ? type.getPermittedSubclasses() : new Class<?>[] {type}) {
                try {
                    blanks.add(encode(type, JsonCodec.read(kind, "{}")));
                } catch (CodecException _) {
                    // It cannot be empty, and Jazzer finds its way to it from the others.
                }
            }
        }
        return blanks;
    }
}
