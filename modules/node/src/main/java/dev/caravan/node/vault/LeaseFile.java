package dev.caravan.node.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Digest;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.codec.CodecException;
import dev.caravan.node.files.AllocFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the secrets that Vault made for a task over a restart of the agent, which would otherwise get new ones and
 * restart the task. The file is in secrets/, and so in memory. It is sealed with the task's token, since leases end with
 * that. Losing it costs no more than new secrets.
 */
final class LeaseFile {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseFile.class);
    private static final AllocFolder.Ownership PRIVATE = new AllocFolder.Ownership(0600, null, null);
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    private static final int MAX_BYTES = 16 << 20;

    record Contents(List<Fetched> secrets) {}

    private final TaskToken token;

    LeaseFile(TaskToken token) {
        this.token = token;
    }

    List<Fetched> read() {
        try (InputStream in = Channels.newInputStream(AllocFolder.open(file()))) {
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, in.readNBytes(NONCE_BYTES));
            return BinaryCodec.read(Contents.class, cipher.doFinal(in.readNBytes(MAX_BYTES)))
                    .secrets();
        } catch (IOException | GeneralSecurityException | CodecException | IllegalArgumentException _) {
            return List.of();
        }
    }

    void write(List<Fetched> secrets) {
        try {
            byte[] nonce = new byte[NONCE_BYTES];
            new SecureRandom().nextBytes(nonce);
            var sealed = new ByteArrayOutputStream();
            sealed.write(nonce);
            sealed.write(cipher(Cipher.ENCRYPT_MODE, nonce)
                    .doFinal(BinaryCodec.write(Contents.class, new Contents(secrets))));
            AllocFolder.write(file(), sealed.toByteArray(), PRIVATE);
        } catch (IOException | GeneralSecurityException e) {
            LOG.warn("cannot store the Vault leases of {}: {}", token, e.toString());
        }
    }

    private Path file() throws IOException {
        return token.inSecretsFolder(".leases");
    }

    private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException {
        byte[] key = Digest.sha256(token.secret().getBytes(UTF_8));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BITS, nonce));
        return cipher;
    }
}
