package dev.caravan.node.vault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.caravan.integrations.http.Retry;
import dev.caravan.integrations.vault.VaultAccess;
import dev.caravan.integrations.vault.VaultException;
import dev.caravan.integrations.vault.VaultSecret;
import dev.caravan.model.job.Vault;
import dev.caravan.node.files.AllocFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs one task in to Vault, renews its token, and logs in again when that ends. Safe for any thread. */
public final class TaskToken {

    private static final Logger LOG = LoggerFactory.getLogger(TaskToken.class);
    private static final AllocFolder.Ownership READABLE = new AllocFolder.Ownership(0644, null, null);

    /** The task's side of things. It is called on any thread. */
    public interface Holder {
        /** The signed identity to log in with. */
        String identity(String name) throws IOException, InterruptedException;

        void store(HeldToken token);

        /** There is no token for now, for this reason. */
        void waiting(String reason);

        /** The task can see a new token in place of an old one. */
        void replaced(Vault block);
    }

    private final NodeVault vault;
    private final Vault block;
    private final String namespace;
    private final AllocFolder folder;
    private final String task;
    private final Holder holder;
    private final Semaphore doubts = new Semaphore(0);
    private final List<Runnable> followers = new CopyOnWriteArrayList<>();
    private volatile @Nullable HeldToken held;
    private @Nullable Thread keeper;

    /** @param block with the job's namespace, if it has none of its own */
    public TaskToken(
            NodeVault vault, Vault block, AllocFolder folder, String task, @Nullable HeldToken stored, Holder holder) {
        this.vault = vault;
        this.block = block;
        this.folder = folder;
        this.task = task;
        this.holder = holder;
        held = stored;
        namespace = block.namespace().isEmpty() ? vault.settings().namespace() : block.namespace();
    }

    /**
     * Waits until a new run has a token, for as long as Vault is away.
     *
     * @throws VaultException if Vault refuses the login
     */
    public void await() throws VaultException, IOException, InterruptedException {
        if (!vault.settings().enabled()) throw new IOException("Vault is not enabled on this node");
        HeldToken token = held;
        if (token == null || token.lease().hasExpired(Instant.now())) {
            stop();
            adopt(logIn(false));
        } else {
            // A reboot empties secrets/.
            write(token);
        }
        resume();
    }

    /** Goes on renewing. A launch that has been given up, and so interrupted, leaves nothing running. */
    public synchronized void resume() {
        if (keeper != null || Thread.currentThread().isInterrupted()) return;
        keeper = Thread.ofVirtual().name("vault-token").start(this::keep);
    }

    public synchronized void stop() {
        if (keeper != null) keeper.interrupt();
        keeper = null;
    }

    /** What belongs in the task's environment. */
    public Map<String, String> variables() {
        if (held == null || !block.env()) return Map.of();
        return namespace.isEmpty()
                ? Map.of("VAULT_TOKEN", secret())
                : Map.of("VAULT_TOKEN", secret(), "VAULT_NAMESPACE", namespace);
    }

    /** Empty before the first login. */
    String secret() {
        HeldToken token = held;
        return token == null ? "" : token.secret();
    }

    VaultAccess access() {
        return vault.client().as(namespace, secret());
    }

    /** Vault refused something, perhaps because the token was revoked. A renewal will tell. */
    void doubt() {
        doubts.release();
    }

    void whenReplaced(Runnable follower) {
        followers.add(follower);
    }

    Path inSecretsFolder(String name) throws IOException {
        return folder.confine(folder.secrets(task).resolve(name));
    }

    @Override
    public String toString() {
        return "task " + task + " of allocation " + folder.root().getFileName();
    }

    private void keep() {
        try {
            for (HeldToken token = held; token != null && isKept(token); token = held) {
                String secret = token.secret();
                token.lease()
                        .keepAlive(
                                "the Vault token of " + this,
                                () -> access().renewToken(),
                                this::pause,
                                lease -> remember(new HeldToken(secret, true, lease)));
                replace();
            }
        } catch (InterruptedException _) {
            // The task is dead, or the agent is stopping.
        }
    }

    /** As in Nomad, a token that cannot be renewed, such as a batch token, is left to expire. */
    private boolean isKept(HeldToken token) {
        return token.renewable() && !block.allowTokenExpiration();
    }

    private boolean pause(Duration length) throws InterruptedException {
        if (doubts.tryAcquire(length.toMillis(), TimeUnit.MILLISECONDS)) doubts.drainPermits();
        return true;
    }

    private void replace() throws InterruptedException {
        for (int failures = 1; ; failures++) {
            try {
                adopt(logIn(true));
                holder.replaced(block);
                return;
            } catch (VaultException | IOException e) {
                if (Thread.interrupted()) throw new InterruptedException();
                if (failures == 1) report(String.valueOf(e.getMessage()));
                Thread.sleep(Retry.FOREVER.pauseAfter(failures));
            }
        }
    }

    /** @param running a task that runs is not given up, whatever Vault says */
    private HeldToken logIn(boolean running) throws VaultException, IOException, InterruptedException {
        String role = block.role().isEmpty() ? vault.settings().defaultRole() : block.role();
        String reported = "";
        for (int failures = 1; ; failures++) {
            try {
                String identity = holder.identity(block.identityName());
                Instant asked = Instant.now();
                VaultSecret.Auth auth = vault.client().logIn(namespace, role, identity);
                Duration ttl = Duration.ofSeconds(auth.leaseDuration());
                return new HeldToken(auth.clientToken(), auth.renewable() && ttl.isPositive(), Lease.of(ttl, asked));
            } catch (VaultException e) {
                if (!running && !e.isOutage()) throw e;
                if (!e.reason().equals(reported)) report(e.reason());
                reported = e.reason();
                Thread.sleep(Retry.FOREVER.pauseAfter(failures));
            }
        }
    }

    private void report(String reason) {
        LOG.warn("{} waits for a Vault token: {}", this, reason);
        holder.waiting(reason);
    }

    private void adopt(HeldToken token) throws IOException {
        write(token);
        remember(token);
        followers.forEach(Runnable::run);
    }

    private void remember(HeldToken token) {
        held = token;
        holder.store(token);
    }

    private void write(HeldToken token) throws IOException {
        if (block.disableFile()) return;
        AllocFolder.write(inSecretsFolder("vault_token"), token.secret().getBytes(UTF_8), READABLE);
    }
}
