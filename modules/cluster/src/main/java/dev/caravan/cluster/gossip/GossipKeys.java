package dev.caravan.cluster.gossip;

import dev.caravan.linux.DurableFiles;
import dev.caravan.model.codec.CodecException;
import dev.caravan.model.codec.JsonCodec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The keys that seal gossip, of which the first seals and any opens. Once they have been stored, the file holds and the
 * configured key does not. With no keys, gossip is in the clear. Safe for any thread.
 */
public final class GossipKeys {
    private static final Logger LOG = LoggerFactory.getLogger(GossipKeys.class);
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final byte CLEAR = 0;
    private static final byte SEALED = 1;

    private final Path file;
    private volatile List<String> keys;

    private GossipKeys(Path file, List<String> keys) {
        this.file = file;
        this.keys = List.copyOf(keys);
    }

    /** @param configured in base64, or empty */
    static GossipKeys open(Path file, String configured) throws IOException {
        if (!Files.exists(file)) {
            GossipKeys fresh = new GossipKeys(file, List.of());
            if (!configured.isEmpty()) fresh.store(List.of(checked(configured)));
            return fresh;
        }
        try {
            List<String> stored = JsonCodec.readList(String.class, Files.readAllBytes(file)).stream()
                    .map(GossipKeys::checked)
                    .toList();
            if (stored.isEmpty()) throw new IllegalArgumentException("it holds no key");
            if (!configured.isEmpty() && !stored.contains(checked(configured))) {
                LOG.warn("server.encrypt is not among the keys in {}, which hold instead", file);
            }
            return new GossipKeys(file, stored);
        } catch (CodecException | IllegalArgumentException e) {
            throw new IOException(file + " must hold a JSON list of gossip keys: " + e.getMessage(), e);
        }
    }

    /** @throws IllegalArgumentException unless the text is a key */
    public static String checked(String key) {
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(key.strip());
        } catch (IllegalArgumentException _) {
            throw new IllegalArgumentException("a gossip key must be in base64");
        }
        if (bytes.length != 16 && bytes.length != 24 && bytes.length != 32) {
            throw new IllegalArgumentException("a gossip key must have 16, 24 or 32 bytes, not " + bytes.length);
        }
        return Base64.getEncoder().encodeToString(bytes);
    }

    List<String> list() {
        return keys;
    }

    /** @throws IllegalArgumentException if the change is not possible */
    synchronized void change(KeyChange change, String text) throws IOException {
        if (keys.isEmpty())
            throw new IllegalArgumentException("gossip is not encrypted, so there is no keyring: set server.encrypt");
        if (change == KeyChange.NONE) return;
        String key = checked(text);
        List<String> changed = new ArrayList<>(keys);
        if (change == KeyChange.INSTALL) {
            if (!changed.contains(key)) changed.add(key);
        } else if (change == KeyChange.USE) {
            if (!changed.remove(key)) throw new IllegalArgumentException("the key is not installed");
            changed.addFirst(key);
        } else {
            if (changed.getFirst().equals(key)) throw new IllegalArgumentException("the key in use cannot be removed");
            changed.remove(key);
        }
        store(changed);
    }

    private void store(List<String> changed) throws IOException {
        DurableFiles.write(file, JsonCodec.write(changed));
        keys = List.copyOf(changed);
    }

    /** @param context what the other side must name too, which ties a message to one connection */
    byte[] seal(byte[] message, byte[] context) {
        List<String> current = keys;
        if (current.isEmpty())
            return ByteBuffer.allocate(1 + message.length)
                    .put(CLEAR)
                    .put(message)
                    .array();
        byte[] nonce = nonce();
        try {
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, current.getFirst(), nonce, context)
                    .doFinal(message);
            return ByteBuffer.allocate(1 + NONCE_BYTES + sealed.length)
                    .put(SEALED)
                    .put(nonce)
                    .put(sealed)
                    .array();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    byte[] unseal(byte[] frame, byte[] context) throws IOException {
        List<String> current = keys;
        if (frame.length > 0 && frame[0] == CLEAR && current.isEmpty())
            return Arrays.copyOfRange(frame, 1, frame.length);
        int start = 1 + NONCE_BYTES;
        if (frame.length >= start + TAG_BITS / Byte.SIZE && frame[0] == SEALED) {
            for (String key : current) {
                try {
                    return cipher(Cipher.DECRYPT_MODE, key, Arrays.copyOfRange(frame, 1, start), context)
                            .doFinal(frame, start, frame.length - start);
                } catch (AEADBadTagException _) {
                    // The next key may fit.
                } catch (GeneralSecurityException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
        throw new IOException("it does not have this server's gossip key");
    }

    static byte[] nonce() {
        byte[] nonce = new byte[NONCE_BYTES];
        Nonces.RANDOM.nextBytes(nonce);
        return nonce;
    }

    private static Cipher cipher(int mode, String key, byte[] nonce, byte[] context) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode, new SecretKeySpec(Base64.getDecoder().decode(key), "AES"), new GCMParameterSpec(TAG_BITS, nonce));
        cipher.updateAAD(context);
        return cipher;
    }

    /** Made on first use, which for a lone server is never. */
    private static final class Nonces {
        static final SecureRandom RANDOM = new SecureRandom();
    }
}
