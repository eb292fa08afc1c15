package dev.caravan.server.variable;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.model.Bytes;
import dev.caravan.model.Id;
import dev.caravan.model.codec.BinaryCodec;
import dev.caravan.model.variable.Variable;
import dev.caravan.model.variable.VariableKey;
import dev.caravan.state.Refusal;
import dev.caravan.state.Settings;
import dev.caravan.state.State;
import dev.caravan.state.StoredVariable;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Map;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Encrypts variables with AES-256-GCM. The path is authenticated too, so a value cannot be moved to another. */
public final class Keyring {
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private record Items(Map<String, String> items) {}

    private final SecureRandom random = new SecureRandom();

    /** @param publishTime when it is to take over; null for at once */
    public Settings.RootKey newKey(Instant now, @Nullable Instant publishTime) {
        return new Settings.RootKey(newSecretId(), randomBytes(KEY_BYTES), now)
                .withPrepublished(publishTime != null)
                .withPublishTime(publishTime);
    }

    /** A seed for the generator of a leader's IDs. */
    public byte[] newSeed() {
        return randomBytes(KEY_BYTES).toArray();
    }

    /** An ID that no one can guess. */
    Id newSecretId() {
        return Id.random(random);
    }

    public StoredVariable.Ciphertext seal(State state, VariableKey variable, Map<String, String> items) {
        Settings.RootKey key = state.settings().activeKey();
        Bytes nonce = randomBytes(NONCE_BYTES);
        byte[] plain = BinaryCodec.write(Items.class, new Items(items));
        return new StoredVariable.Ciphertext(
                key.id(), nonce, Bytes.copyOf(crypt(Cipher.ENCRYPT_MODE, key, nonce, variable, plain)));
    }

    public Variable open(State state, StoredVariable stored) {
        StoredVariable.Ciphertext sealed = stored.items();
        if (sealed == null) return new Variable(stored.metadata(), Map.of());
        Settings.RootKey key = state.settings()
                .rootKey(sealed.keyId())
                .orElseThrow(() -> Refusal.unavailable("the root key " + sealed.keyId() + " is not in the keyring"));
        byte[] plain = crypt(
                Cipher.DECRYPT_MODE,
                key,
                sealed.nonce(),
                stored.key(),
                sealed.data().toArray());
        return new Variable(
                stored.metadata(), BinaryCodec.read(Items.class, plain).items());
    }

    /** The same variable under the active key. */
    public StoredVariable resealed(State state, StoredVariable stored) {
        return new StoredVariable(
                stored.metadata(), seal(state, stored.key(), open(state, stored).items()));
    }

    private static byte[] crypt(int mode, Settings.RootKey key, Bytes nonce, VariableKey variable, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    mode,
                    new SecretKeySpec(key.material().toArray(), "AES"),
                    new GCMParameterSpec(TAG_BITS, nonce.toArray()));
            cipher.updateAAD((variable.namespace() + "/" + variable.path()).getBytes(UTF_8));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("could not encrypt or decrypt the variable " + variable.path(), e);
        }
    }

    private Bytes randomBytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return Bytes.copyOf(bytes);
    }
}
